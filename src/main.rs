//! The `thalweg` command.

#[global_allocator]
static ALLOCATOR: thalweg::Allocator = thalweg::Allocator;

fn main() -> std::process::ExitCode {
    thalweg::run_command_line()
}
