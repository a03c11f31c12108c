//! The `thalweg` command.

fn main() -> std::process::ExitCode {
    thalweg::run_command_line()
}
