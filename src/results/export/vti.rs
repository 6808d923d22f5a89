//! Encodes the solver's grid as VTK's XML image data, with one value of each array in a cell.

use std::io::{Result, Write};

use flate2::Compression;
use flate2::write::ZlibEncoder;
use rayon::prelude::*;

use crate::sim::{CellValues, GridValues};

/// The cells that are compressed together. The whole grid, which is mostly air, is never in memory.
const BLOCK: usize = 1 << 16;

pub fn encode(grid: &GridValues) -> Result<Vec<u8>> {
    let arrays = [
        ("velocity", 3, compress(grid, |cell| cell.velocity)?),
        ("pressure", 1, compress(grid, |cell| [cell.pressure])?),
        ("fill", 1, compress(grid, |cell| [cell.fill])?),
    ];
    let (GridValues { size: [x, y, z], cell, .. }, mut out) = (grid, Vec::new());
    writeln!(
        out,
        r#"<?xml version="1.0"?>
<!-- Millrace -->
<VTKFile type="ImageData" version="1.0" byte_order="LittleEndian" header_type="UInt64" compressor="vtkZLibDataCompressor">
<ImageData WholeExtent="0 {x} 0 {y} 0 {z}" Origin="0 0 0" Spacing="{cell} {cell} {cell}">
<Piece Extent="0 {x} 0 {y} 0 {z}">
<CellData Scalars="fill" Vectors="velocity">"#
    )?;
    let mut offset = 0;
    for (name, components, bytes) in &arrays {
        writeln!(
            out,
            r#"<DataArray Name="{name}" type="Float32" NumberOfComponents="{components}" format="appended" offset="{offset}"/>"#
        )?;
        offset += bytes.len();
    }
    write!(out, "</CellData>\n</Piece>\n</ImageData>\n<AppendedData encoding=\"raw\">\n_")?;
    arrays.iter().for_each(|(.., bytes)| out.extend(bytes));
    writeln!(out, "\n</AppendedData>\n</VTKFile>")?;
    Ok(out)
}

/// An array as VTK stores it: the number of blocks, the sizes of a whole one and of a last partial one, each
/// block's compressed size, and then the blocks.
fn compress<const N: usize>(
    GridValues { size, cells, .. }: &GridValues,
    value: fn(&CellValues) -> [f32; N],
) -> Result<Vec<u8>> {
    let count: usize = size.iter().product();
    let block = |first: usize| {
        let mut values = vec![[[0; 4]; N]; BLOCK.min(count - first)];
        let from = &cells[cells.partition_point(|cell| cell.index < first)..];
        for cell in from.iter().take_while(|cell| cell.index < first + BLOCK) {
            values[cell.index - first] = value(cell).map(f32::to_le_bytes);
        }
        let mut encoder = ZlibEncoder::new(Vec::new(), Compression::fast());
        encoder.write_all(values.as_flattened().as_flattened())?;
        encoder.finish()
    };
    let blocks =
        (0..count).into_par_iter().step_by(BLOCK).map(block).collect::<Result<Vec<_>>>()?;
    let header = [blocks.len(), 4 * N * BLOCK, 4 * N * (count % BLOCK)];
    let sizes = header.into_iter().chain(blocks.iter().map(Vec::len));
    Ok(sizes.flat_map(|size| (size as u64).to_le_bytes()).chain(blocks.concat()).collect())
}
