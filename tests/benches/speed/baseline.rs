//! The same rules as a game programmer would hard-code them: structs, `if`s and loops, built by
//! `rustc` at its highest level of optimisation.

use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::library::{DEFAULT_NUMBER, Library, Read, Shape, State};

pub struct Baseline(PathBuf);

/// Nanoseconds, and the sums by which the scores are checked.
#[derive(Debug)]
pub struct Timings {
    pub pass: f64,
    pub decision: f64,
    pub sums: [f64; 2],
}

impl Baseline {
    pub fn build(library: &Library, shape: Shape) -> Self {
        let program = Path::new(env!("CARGO_TARGET_TMPDIR"))
            .join(format!("{shape:?}{}", std::env::consts::EXE_SUFFIX));
        let source = program.with_extension("rs");
        std::fs::write(
            &source,
            rust(library, shape == Shape::Fractions) + include_str!("baseline_main.rs.in"),
        )
        .unwrap();
        let mut rustc = Command::new("rustc");
        rustc
            .args(["--edition=2024", "-Copt-level=3", "-Ccodegen-units=1", "-o"])
            .args([&program, &source]);
        assert!(rustc.status().unwrap().success());
        Self(program)
    }

    pub fn run(&self, size: usize, state: &State) -> Timings {
        let values = state.iter().map(|((fact, a, b), value)| format!("{fact} {a} {b} {value}\n"));
        let input = self.0.with_extension("txt");
        std::fs::write(&input, values.collect::<String>()).unwrap();
        let output = Command::new(&self.0).arg(size.to_string()).arg(input).output().unwrap();
        let printed: Vec<f64> = String::from_utf8(output.stdout)
            .unwrap()
            .split_whitespace()
            .map(|it| it.parse().unwrap())
            .collect();
        Timings { pass: printed[0], decision: printed[1], sums: [printed[2], printed[3]] }
    }
}

fn rust(library: &Library, is_fractional: bool) -> String {
    let number = |value: f64| if is_fractional { format!("{value:?}") } else { value.to_string() };
    let mut code =
        format!("#![allow(unused)]\ntype Score = {};\n", if is_fractional { "f32" } else { "i32" });
    for (name, is_pair) in [("Person", false), ("Tie", true)] {
        let [mut fields, mut defaults, mut setters] = [const { String::new() }; 3];
        for fact in library.facts.iter().filter(|fact| fact.0.is_pair() == is_pair) {
            let (ty, default, cast) = match fact.0.is_number() {
                true => ("Score", number(DEFAULT_NUMBER.into()), "as Score"),
                false => ("bool", "false".into(), "!= 0"),
            };
            write!(fields, "{fact}: {ty}, ").unwrap();
            write!(defaults, "{fact}: {default}, ").unwrap();
            write!(setters, "\"{fact}\" => self.{fact} = value {cast}, ").unwrap();
        }
        writeln!(code, "#[derive(Clone)] struct {name} {{ {fields} }}").unwrap();
        writeln!(code, "impl {name} {{ const NEW: Self = Self {{ {defaults} }};").unwrap();
        writeln!(code, "fn set(&mut self, fact: &str, value: i32) {{ match fact {{ {setters} _ => {{}} }} }} }}").unwrap();
    }

    let read = |Read(fact, [a, b]): Read| {
        if fact.0.is_pair() { format!("{a}_{b}.{fact}") } else { format!("{a}.{fact}") }
    };
    for (index, rules) in library.influences.iter().enumerate() {
        let statements = |has_third| -> String {
            let written = rules
                .iter()
                .filter(|rule| rule.has_third == has_third)
                .map(|rule| rule.written(read, "!", number));
            written
                .map(|(amount, tests)| {
                    format!(
                        "if {} {{ score += {amount}; }}\n",
                        [&tests[..], &["true".into()]].concat().join(" && ")
                    )
                })
                .collect()
        };
        writeln!(
            code,
            "fn want{index}(people: &[Person], ties: &[Tie], a: usize, b: usize) -> Score {{
                let (size, mut score) = (people.len(), Score::default());
                let (me, you, me_you, you_me) = (&people[a], &people[b], &ties[a * size + b], &ties[b * size + a]);
                {}",
            statements(false)
        )
        .unwrap();
        if rules.iter().any(|rule| rule.has_third) {
            writeln!(
                code,
                "for c in (0..size).filter(|&c| c != a && c != b) {{
                    let (me_x, x_me, you_x, x_you) = (&ties[a * size + c], &ties[c * size + a], &ties[b * size + c], &ties[c * size + b]);
                    {} }}",
                statements(true)
            )
            .unwrap();
        }
        code.push_str("score }\n");
    }
    let count = library.influences.len();
    let calls: String =
        (0..count).map(|index| format!("want{index}(people, ties, a, b), ")).collect();
    writeln!(code, "const WANTS: usize = {count};").unwrap();
    code + &format!(
        "fn wants(people: &[Person], ties: &[Tie], a: usize, b: usize) -> [Score; WANTS] {{ [{calls}] }}\n"
    )
}
