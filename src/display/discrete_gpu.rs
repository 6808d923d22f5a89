//! On a Windows laptop with two GPUs, drivers put GL on the fast one if the executable exports these
//! names. OpenCL can then share with it. This is a module of the binary, since a library exports
//! nothing.

#[unsafe(no_mangle)]
static NvOptimusEnablement: u32 = 1;

#[unsafe(no_mangle)]
static AmdPowerXpressRequestHighPerformance: u32 = 1;

// What `__declspec(dllexport)` would emit. Microsoft's linker and MinGW's both read it.
std::arch::global_asm!(
    r#".section .drectve,"yni""#,
    r#".ascii " -export:{},data -export:{},data""#,
    ".text",
    sym NvOptimusEnablement,
    sym AmdPowerXpressRequestHighPerformance,
);
