//! The examples in the manual are true.

#[test]
fn console_blocks_print_what_they_show() {
    trycmd::TestCases::new().case("README.md").case("docs/*.md");
}
