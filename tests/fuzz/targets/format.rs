#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| cif_tests::hostile::format(bytes));
