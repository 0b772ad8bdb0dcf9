//! `cif lint` and `cif build`, and how packs are read from disk.

use std::fs;
use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Duration;

use cif_engine::Pack;
use tempfile::TempDir;

const MOD: &str = "[pack]\nname = \"feud\"\n[dependencies]\nbase = { path = \"../my basé\" }";

/// A base and a mod of it, in folders with a space and an accent.
pub fn workshop() -> TempDir {
    let folder = TempDir::new().unwrap();
    for (path, text) in [
        ("my basé/pack.toml", "[pack]\nname = \"base\""),
        ("my basé/deep/people.cif", "trait kind\ninfluence warmth = me.kind"),
        ("feud/pack.toml", MOD),
        ("feud/feud.cif", "extend influence warmth { +1 when you.kind > 0 }"),
    ] {
        write(&folder, path, text);
    }
    folder
}

pub fn write(folder: &TempDir, path: &str, text: impl AsRef<[u8]>) {
    let path = folder.path().join(path);
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(path, text).unwrap();
}

pub fn command(folder: &Path, arguments: &[&str]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_cif"));
    command.current_dir(folder).args(arguments);
    command
}

/// The exit status, and all that was printed.
pub fn run(folder: &TempDir, arguments: &[&str]) -> (i32, String) {
    let output = command(folder.path(), arguments).output().unwrap();
    (
        output.status.code().unwrap(),
        String::from_utf8([output.stdout, output.stderr].concat()).unwrap(),
    )
}

fn packs_in(folder: &TempDir, path: &str) -> Vec<String> {
    let packs = Pack::decode(&fs::read(folder.path().join(path)).unwrap()).unwrap();
    packs.into_iter().map(|pack| pack.name).collect()
}

#[test]
fn warnings_fail_only_when_denied_and_come_as_json() {
    let folder = workshop();
    assert_eq!(
        run(&folder, &["lint", "feud", "--deny-warnings"]),
        (0, "no errors, no warnings\n".into())
    );
    write(&folder, "feud/more.cif", "\ntrait  proud");
    assert_eq!(run(&folder, &["lint", "feud", "--deny-warnings"]).0, 1);
    let (status, printed) = run(&folder, &["lint", "feud", "--json"]);
    let finding: serde_json::Value = serde_json::from_str(printed.lines().next().unwrap()).unwrap();
    let fields =
        ["severity", "code", "file", "line", "column"].map(|field| finding[field].to_string());
    assert_eq!((status, fields.join(" ")), (0, r#""warning" "unused" "feud/more.cif" 2 8"#.into()));
}

#[test]
fn with_no_pack_named_it_takes_the_one_in_the_folder() {
    let folder = workshop();
    assert!(command(&folder.path().join("feud"), &["build"]).output().unwrap().status.success());
    assert_eq!(packs_in(&folder, "feud/feud.cifpack"), ["base", "feud"]);
}

#[test]
fn a_name_that_is_no_pack_is_wrong_usage() {
    let folder = workshop();
    for (name, advice) in [("fued", "bannerlord"), ("feud/feud.cif", "name the folder")] {
        let (status, printed) = run(&folder, &["lint", name]);
        assert!(status == 2 && printed.contains(advice), "{printed}");
    }
}

#[test]
fn a_mod_built_alone_needs_its_base_beside_it() {
    let folder = workshop();
    assert_eq!(
        run(&folder, &["build", "feud", "--without-dependencies", "-o", "mod.cifpack"]).0,
        0
    );
    assert_eq!(packs_in(&folder, "mod.cifpack"), ["feud"]);
    let (status, printed) = run(&folder, &["lint", "mod.cifpack"]);
    assert!(status == 1 && printed.contains("needs the pack `base`"), "{printed}");
    assert_eq!(run(&folder, &["lint", "my basé", "mod.cifpack"]).0, 0);
}

#[test]
fn a_truncated_or_altered_pack_is_refused() {
    let folder = workshop();
    run(&folder, &["build", "feud"]);
    let whole = fs::read(folder.path().join("feud.cifpack")).unwrap();
    let mut altered = whole.clone();
    altered[40] ^= 1;
    for bytes in [&whole[..whole.len() / 2], &altered] {
        write(&folder, "bad.cifpack", bytes);
        let (status, printed) = run(&folder, &["lint", "bad.cifpack"]);
        assert!(status == 1 && printed.contains("cut short or altered"), "{printed}");
    }
}

#[test]
fn a_failed_build_leaves_the_old_file() {
    let folder = workshop();
    write(&folder, "out.cifpack", "old");
    write(&folder, "feud/bad.cif", "influence a = me.knid \u{1b}[2J");
    let (status, printed) = run(&folder, &["build", "feud", "-o", "out.cifpack"]);
    assert!(status == 1 && printed.contains("U+001B") && !printed.contains('\u{1b}'), "{printed}");
    assert_eq!(fs::read(folder.path().join("out.cifpack")).unwrap(), b"old");
}

#[test]
fn hidden_files_and_packs_within_a_pack_are_not_its_own() {
    let folder = workshop();
    for path in [
        "feud/._feud.cif",
        "feud/.git/a.cif",
        "feud/inner/a.cif",
        "feud/inner/pack.toml",
        "feud/a.cif~",
    ] {
        write(&folder, path, "not cif");
    }
    assert_eq!(run(&folder, &["lint", "feud"]).0, 0);
}

#[cfg(unix)]
#[test]
fn a_link_out_of_the_pack_is_refused_unread() {
    for (link, target) in [("feud/a.cif", "../notes/a.cif"), ("feud/notes", "../notes")] {
        let folder = workshop();
        write(&folder, "notes/a.cif", "private words");
        std::os::unix::fs::symlink(target, folder.path().join(link)).unwrap();
        let (status, printed) = run(&folder, &["lint", "feud"]);
        assert!(
            status == 1 && printed.contains("leads out") && !printed.contains("private"),
            "{printed}"
        );
    }
}

#[test]
fn watching_follows_saves_by_rename_and_edits_in_a_dependency() {
    let folder = workshop();
    let mut watching = command(folder.path(), &["lint", "feud", "--watch"]);
    let mut child = watching.stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap();
    let (sender, lines) = std::sync::mpsc::channel();
    let stderr = BufReader::new(child.stderr.take().unwrap());
    std::thread::spawn(move || {
        stderr.lines().map_while(Result::ok).try_for_each(|line| sender.send(line))
    });
    let reports = |summary: &str| {
        std::iter::from_fn(|| lines.recv_timeout(Duration::from_secs(60)).ok())
            .any(|line| line == summary)
    };
    let edits = [
        ("my basé/deep/people.cif", "trait kind", "1 error, no warnings"),
        ("my basé/new/rules.cif", "influence warmth = 2", "no errors, no warnings"),
        (
            "feud/pack.toml",
            "[pack]\nname = \"feud\"\n[dependencies]\nbase = { path = \"../moved\" }",
            "1 error, no warnings",
        ),
    ];
    let followed = reports("no errors, no warnings")
        && edits.into_iter().all(|(path, text, summary)| {
            write(&folder, &format!("{path}.tmp"), text);
            fs::rename(folder.path().join(format!("{path}.tmp")), folder.path().join(path))
                .unwrap();
            reports(summary)
        })
        && fs::rename(folder.path().join("my basé"), folder.path().join("moved")).is_ok()
        && reports("no errors, no warnings");
    child.kill().unwrap();
    child.wait().unwrap();
    assert!(followed);
}

#[test]
fn a_dependency_cannot_be_on_another_machine() {
    let folder = workshop();
    write(&folder, "feud/pack.toml", MOD.replace("../my basé", "//fileserver/share"));
    let (status, printed) = run(&folder, &["lint", "feud"]);
    assert!(status == 1 && printed.contains("cannot lead to another machine"), "{printed}");
}

#[cfg(target_os = "linux")]
#[test]
fn rules_that_multiply_are_refused_under_a_cap_on_memory_time_and_stack() {
    let link = |at| format!("formula f{} = f{at}(me.left) + f{at}(me.right)\n", at + 1);
    let start = "trait kind\nfact left: character\nfact right: character\nformula f0 = me.kind\n";
    let folder = workshop();
    write(
        &folder,
        "my basé/doubling.cif",
        (0..50).map(link).fold(start.to_owned(), |all, it| all + &it),
    );
    fs::remove_dir_all(folder.path().join("my basé/deep")).unwrap();
    let capped = "ulimit -v 2000000 -t 120 -s 512 && exec \"$0\" lint 'my basé'";
    let mut shell = Command::new("bash");
    shell.current_dir(&folder).args(["-c", capped, env!("CARGO_BIN_EXE_cif")]);
    let output = shell.output().unwrap();
    let printed = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
    assert!(output.status.code() == Some(1) && printed.contains("grow past"), "{printed}");
}
