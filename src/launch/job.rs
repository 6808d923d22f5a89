//! The work of building one program, which this process or a worker can do.

use std::io::{self, BufRead, Write};
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::arguments::{Kind, Signature};
use crate::compute::{
    Argument, Buffer, Bytes, Context, Device, Error, Program, Queue, Result, Source,
};
use crate::files::cache::{Cache, Key};

/// These options are faster, and still give the same bits on every run. Unlike
/// `-cl-fast-relaxed-math`, they keep NaN detectable.
/// Without `-w`, a driver prints its count of warnings to standard error.
const OPTIONS: &str = "-w -cl-mad-enable -cl-no-signed-zeros -cl-denorms-are-zero";

/// The line that a worker prints when it can take a job. Drivers print lines of their own too.
pub const READY: &str = "@ready";

/// All that a compiler is given: each source's name and text.
#[derive(PartialEq, Serialize, Deserialize)]
pub struct Unit(Vec<(String, String)>);

impl Unit {
    pub fn new(sources: Vec<Source>) -> Self {
        Self(sources.into_iter().map(|source| (source.name.into(), source.text.into())).collect())
    }

    /// Where the cache keeps its binary.
    pub fn key(&self, device: &Device) -> Key {
        let driver = [&device.platform.name, device.name(), device.driver_version()];
        Key::of(("program", driver, OPTIONS, &self.0))
    }

    pub fn compile(&self, context: &Context) -> Result<Program> {
        let sources = self.0.iter().map(|(name, text)| Source::new(name.clone(), text.clone()));
        Program::build(context, &Vec::from_iter(sources), OPTIONS)
    }

    /// Takes the binary from the cache. If there is none, or the driver refuses it, it makes one.
    pub fn load_or_compile(&self, context: &Context) -> Result<Program> {
        let Some(cache) = Cache::shared() else { return self.compile(context) };
        let key = self.key(context.device());
        match cache.get(key).map(|binary| Program::from_binary(context, &binary, OPTIONS)) {
            Some(Ok(program)) => return Ok(program),
            Some(Err(error)) => tracing::debug!("a cached program is built again: {error}"),
            None => {}
        }
        let program = self.compile(context)?;
        match program.binary() {
            Ok(binary) => cache.put(key, &binary),
            Err(error) => tracing::debug!("{error}"),
        }
        Ok(program)
    }
}

/// A launch whose only purpose is to have the driver compile a kernel. Every argument is zero, so
/// the kernel finds no particles and no cells to work on.
#[derive(Serialize, Deserialize)]
pub struct WarmUp {
    kernel: String,
    parameters: Vec<Kind>,
    group: usize,
}

impl WarmUp {
    /// The size of each buffer, which is enough for what one work-group writes regardless.
    const BUFFER_BYTES: usize = 1 << 18;

    pub fn of(signature: &Signature, group: usize) -> Self {
        let parameters = signature.parameters().into_iter().map(|(_, kind)| kind).collect();
        Self { kernel: signature.name.into(), parameters, group }
    }

    pub fn run(&self, queue: &Queue, program: &Program) -> Result<()> {
        let mut arguments = Vec::<Box<dyn Argument>>::new();
        for parameter in &self.parameters {
            arguments.push(match *parameter {
                Kind::Value { bytes } => Box::new(Bytes(vec![0; bytes])),
                Kind::Buffer => {
                    let buffer = Buffer::<u8>::new(queue.context(), Self::BUFFER_BYTES)?;
                    queue.clear(&buffer)?;
                    Box::new(buffer)
                }
                Kind::Image => return Err(Error::Refused("an image can't be left blank".into())),
            });
        }
        let arguments = Vec::from_iter(arguments.iter().map(Box::as_ref));
        queue.run_groups(&program.kernel(&self.kernel)?, 1, self.group, &arguments)?;
        queue.finish()
    }
}

/// What a worker is asked to do: to cache a unit's binary, or else to warm up one of its kernels.
#[derive(Serialize, Deserialize)]
pub struct Job {
    pub unit: Arc<Unit>,
    /// The entry that the cache has once the job is done.
    pub key: Key,
    pub warm_up: Option<WarmUp>,
}

/// A worker's whole life: it takes a job from each line of its input, until that ends.
pub fn serve(device: &Device) -> anyhow::Result<()> {
    let context = Context::new(device)?;
    let (queue, mut programs) = (Queue::new(&context)?, Vec::<(Arc<Unit>, Program)>::new());
    let mut work = |Job { unit, key, warm_up }| {
        let Some(warm_up) = warm_up else { return unit.load_or_compile(&context).map(drop) };
        let known = programs.iter().position(|(known, _)| *known == unit);
        if known.is_none() {
            programs.push((unit.clone(), unit.compile(&context)?));
        }
        warm_up.run(&queue, &programs[known.unwrap_or(programs.len() - 1)].1)?;
        Cache::shared().inspect(|cache| cache.put(key, &[]));
        Ok(())
    };
    writeln!(io::stdout(), "\n{READY}")?;
    for line in io::stdin().lock().lines() {
        // The parent meets any error again when it builds the program itself, and reports it.
        let _ = work(serde_json::from_str(&line?)?);
        writeln!(io::stdout(), "\n{READY}")?;
    }
    Ok(())
}
