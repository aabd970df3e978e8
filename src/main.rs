use std::process::ExitCode;

/// On Linux it also replaces `malloc`, where glslang and SPIRV-Cross spend much of their time.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> ExitCode {
    shaderfx::harness::main()
}
