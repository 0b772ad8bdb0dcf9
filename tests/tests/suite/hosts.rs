//! What an ahead-of-time compiler such as IL2CPP, or a host that never unloads a library, cannot
//! cope with.

use std::path::Path;

/// The lines of code in a folder of `engine`, and in those below it.
fn code_in(folder: impl AsRef<Path>) -> Vec<String> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../engine").join(folder);
    let mut lines = Vec::new();
    for path in folder.read_dir().unwrap().map(|entry| entry.unwrap().path()) {
        if path.is_dir() {
            lines.extend(code_in(path));
        } else {
            let text = std::fs::read_to_string(path).unwrap();
            let code = text.lines().map(str::trim).filter(|line| !line.starts_with(['/', '*']));
            lines.extend(code.map(String::from));
        }
    }
    lines
}

fn assert_none(folder: &str, is_banned: impl Fn(&str) -> bool) {
    let code = code_in(folder);
    assert!(!code.is_empty());
    assert_eq!(code.iter().find(|line| is_banned(line)), None, "in {folder}");
}

#[test]
fn the_c_library_has_no_callbacks_and_no_global_state() {
    assert_none("bindings/c/include", |line| line.contains("(*"));
    for folder in ["src", "bindings/c/src"] {
        assert_none(folder, |line| {
            let is_static = line.split(' ').any(|word| word == "static");
            // A constant table.
            is_static && !line.starts_with("pub static EXPANDED:")
        });
    }
}

#[test]
fn the_csharp_wrapper_has_no_reflection_no_callbacks_and_no_static_fields() {
    assert_none("bindings/csharp/Cif/Runtime", |line| {
        let declared = line.split("=>").next().unwrap_or_default();
        let is_field = declared.contains(" = ") || (declared.ends_with(';') && !line.contains('('));
        let banned = ["Reflection", "Activator", "GetType(", "dynamic ", "delegate", "Delegate"];
        (line.contains(" static ") && !line.starts_with("using ") && is_field)
            || banned.iter().any(|word| line.contains(word))
    });
}
