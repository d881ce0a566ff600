//! What must hold for any bytes at all, whichever kind of record they are read as.

use mazemill::Context;
use mazemill::pipeline::{self, Questions, SolveOptions, VerifyOptions};
use mazemill::read::{Points, ReadOptions};

use super::property;

/// Delimited text with each kind of record.
pub const TABLES: [&str; 7] = [
    "Mazes\ngrid,goal,name\nS./..,\"[1,1]\",\"a\nb\"\nS.T,,c\n",
    "source,question,answer\nx,S  G,So G\n",
    "name;start_x;start_y;goal_x;goal_y;distance\r\n\"a;\"\"b\";0;0;1;1;2,0\r\n;1;0;0;1\r\n",
    "0 0 1 1\n1 0 0 1\n0 1 0 0\n",
    "version 1\n0\tmap\t2\t2\t0\t0\t1\t1\t2\n",
    "id,directions,path\n0,RD,\n\n",
    "x|y|name\r1|0|a\r0|0|\"b\"\r",
];

/// [`property::check`], and the same for the bytes as queries, as predictions and as points.
pub fn check(bytes: &[u8], choice: u8) {
    property::check(bytes, choice);
    let folder = tempfile::tempdir().unwrap();
    let [map, table] = ["map", "table"].map(|name| folder.path().join(name));
    std::fs::write(&map, "S.\n.T\n").and_then(|()| std::fs::write(&table, bytes)).unwrap();
    let [whole, cut] = [None, Some(usize::from(choice >> 3) + 1)].map(|job_bytes| {
        let (read, context) = (with!(ReadOptions::default(), job_bytes), Context::new().for_jobs(1));
        let points = Points::read(&table, &read).map(|points| (points.points().to_vec(), points.names().to_vec()));
        let options = with!(VerifyOptions::default(), predictions = read.clone(), context = context.clone());
        let scores =
            pipeline::verify(&map, &table, &options, |_, _| Ok(())).map(|scores| (scores.optimal, scores.reasons));
        let options = with!(SolveOptions::default(), read, context);
        let questions = Questions::open(std::slice::from_ref(&map), Some(&table), &options.read);
        let summary = questions.and_then(|questions| questions.solve(&options, |_, _| Ok(())));
        (points.ok(), scores.ok(), summary.map(|summary| (summary.rows(), summary.found, summary.problems)).ok())
    });
    assert_eq!(whole, cut, "{choice}: b\"{}\"", bytes.escape_ascii());
}
