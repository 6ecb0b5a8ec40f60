fn main() -> std::process::ExitCode {
    sandbatch::cli::main()
}
