//! The examples in the manual are true.

mod common;

#[test]
fn console_blocks_print_what_they_show() {
    trycmd::TestCases::new().case("README.md").case("docs/*.md");
}

#[cfg(unix)]
mod shell {
    use std::fs;
    use std::path::Path;
    use std::process::Command;

    use crate::common::command::Folder;

    /// Makes the files that the examples suppose their reader to have.
    const FILES: &str = r#"
        mkdir -p dao docs/images
        mazemill generate --count 128 --size 15 --seed 1 -o mazes.txt
        mazemill generate --count 20 --size 15 --seed 2 -o train.csv
        mazemill generate --count 20 --size 15 --seed 3 -o test.csv
        printf '2,0,1\n1,0,3\n' > maze.csv
        printf 'id,directions\n0,RRDD\n' > paths.csv
        printf 'type octile\nheight 2\nwidth 3\nmap\n...\n.@.\n' | tee city.map > dao/city.map
        printf 'source_row,source_col,target_row,target_col\n0,0,1,2\n' > pairs.csv
        (echo version 1; for _ in $(seq 1201); do echo 0 city.map 3 2 0 0 2 1 3; done) | tr ' ' '\t' > city.map.scen
        cp city.map.scen dao
    "#;

    /// The `sh` blocks of a page, but for those that install or build something.
    fn blocks(page: &str) -> impl Iterator<Item = &str> {
        let sets_up = |block: &str| block.lines().any(|line| line.starts_with("cargo ") || line.starts_with("pip "));
        page.split("```sh\n").skip(1).map(|rest| rest.split("```").next().unwrap()).filter(move |block| !sets_up(block))
    }

    fn run(script: &str, folder: &Folder, task: u32) {
        let program = Path::new(env!("CARGO_BIN_EXE_mazemill"));
        let path = format!("{}:{}", program.parent().unwrap().display(), std::env::var("PATH").unwrap());
        let mut shell = Command::new("bash");
        shell.args(["-euo", "pipefail", "-c", script]).current_dir(folder.path("")).env("PATH", path);
        let output = shell.env("SLURM_ARRAY_TASK_ID", task.to_string()).output().unwrap();
        assert!(output.status.success(), "{script}\n{}", String::from_utf8_lossy(&output.stderr));
    }

    #[test]
    fn blocks_run_as_written() {
        let root = Path::new(env!("CARGO_MANIFEST_DIR"));
        let pages = fs::read_dir(root.join("docs")).unwrap().map(|entry| entry.unwrap().path());
        let mut count = 0;
        for page in pages.filter(|path| path.is_file()).chain([root.join("README.md")]) {
            let (text, folder) = (fs::read_to_string(page).unwrap(), Folder::with(&[]));
            std::os::unix::fs::symlink(root.join("data"), folder.path("data")).unwrap();
            run(FILES, &folder, 0);
            for block in blocks(&text) {
                let tasks = block.lines().find_map(|line| line.strip_prefix("#SBATCH --array=1-")?.parse().ok());
                (1..=tasks.unwrap_or(1)).for_each(|task| run(block, &folder, task));
                count += 1;
            }
        }
        assert!(count >= 10, "only {count} blocks were found");
    }
}
