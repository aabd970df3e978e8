//! Stock librashader translating every pass of every preset: `baseline PATH [THREADS]`, which `speed` times.

use std::error::Error;
use std::path::{Path, PathBuf};

use librashader_preprocess::ShaderSource;
use librashader_presets::{ShaderFeatures, ShaderPreset};
use librashader_reflect::back::glsl::GlslVersion;
use librashader_reflect::back::targets::GLSL;
use librashader_reflect::back::{CompileShader, FromCompilation};
use librashader_reflect::front::SpirvCompilation;
use librashader_reflect::reflect::cross::SpirvCross;
use rayon::prelude::*;

/// Returns the bytes of GLSL made.
fn translate(path: &Path) -> Result<usize, Box<dyn Error>> {
    let preset = ShaderPreset::try_parse(path, ShaderFeatures::all())?;
    let mut bytes = 0;
    for pass in &preset.passes {
        let spirv = SpirvCompilation::try_from(&ShaderSource::load(&pass.path, preset.features)?)?;
        let backend = <GLSL as FromCompilation<SpirvCompilation, SpirvCross>>::from_compilation(spirv)?;
        // A pass that the dialect cannot express does not excuse the baseline from the others.
        if let Ok(glsl) = backend.compile(GlslVersion::Glsl330) {
            bytes += glsl.vertex.len() + glsl.fragment.len();
        }
    }
    Ok(bytes)
}

fn main() -> Result<(), Box<dyn Error>> {
    let mut arguments = std::env::args().skip(1);
    let path = arguments.next().ok_or("usage: baseline PATH [THREADS]")?;
    let threads = arguments.next().map_or(Ok(0), |threads| threads.parse())?;
    rayon::ThreadPoolBuilder::new().num_threads(threads).stack_size(64 << 20).build_global()?;

    let files = walkdir::WalkDir::new(path).into_iter().flatten().map(walkdir::DirEntry::into_path);
    let presets: Vec<PathBuf> = files.filter(|path| path.extension().is_some_and(|end| end == "slangp")).collect();
    let sizes: Vec<usize> = presets.par_iter().with_max_len(1).filter_map(|path| translate(path).ok()).collect();
    eprintln!("{} of {} presets, {} bytes of GLSL", sizes.len(), presets.len(), sizes.iter().sum::<usize>());
    Ok(())
}
