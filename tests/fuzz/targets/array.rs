//! Arrays and packed mazes.
#![no_main]

#[macro_use]
#[path = "../../common/with.rs"]
mod with;

#[path = "../property.rs"]
mod property;

libfuzzer_sys::fuzz_target!(|input: (u8, u8, &[u8])| {
    let (choice, start, rest) = input;
    let starts: &[&[u8]] = &[
        b"\x93NUMPY\x01\x00",
        b"\x93NUMPY\x01\x00\x35\x00{'descr':'<i2','fortran_order':True,'shape':(2,2,3)} ",
        b"\x93NUMPY\x01\x00\x94\x00{'descr':[('rows','<u4'),('cols','<u4'),('source','<i4',(2,)),('target','<i4',(2,)),\
          ('cells','|u1',(2,1))],'fortran_order':False,'shape':(2,)}      ",
    ];
    property::check(&[starts[usize::from(start) % starts.len()], rest].concat(), choice);
});
