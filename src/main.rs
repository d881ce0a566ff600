//! The `mazemill` command.

fn main() -> std::process::ExitCode {
    mazemill::cli::run(std::env::args_os()).into()
}
