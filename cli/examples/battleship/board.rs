//! One player's sea: where the ships lie, and what has been fired at it.

use std::fmt;

use rand::Rng;

pub const SIDE: usize = 10;
const FLEET: [usize; 5] = [5, 4, 3, 3, 2];

/// Row, then column.
pub type Square = (usize, usize);

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Shot {
    Miss,
    Hit,
    Sinks { size: usize },
}

/// What the other player knows of a square.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Mark {
    Unknown,
    Water,
    Wounded,
    Sunk,
}

pub struct Board {
    ships: Vec<Vec<Square>>,
    marks: [[Mark; SIDE]; SIDE],
}

impl Board {
    pub fn random(rng: &mut impl Rng) -> Self {
        let mut ships: Vec<Vec<Square>> = Vec::new();
        while let Some(&size) = FLEET.get(ships.len()) {
            let (across, along) = (rng.random_range(0..SIDE), rng.random_range(0..=SIDE - size));
            let is_upright = rng.random();
            let squares = (along..along + size)
                .map(|at| if is_upright { (at, across) } else { (across, at) });
            let ship: Vec<Square> = squares.collect();
            if !ships.iter().flatten().any(|taken| ship.contains(taken)) {
                ships.push(ship);
            }
        }
        Self { ships, marks: [[Mark::Unknown; SIDE]; SIDE] }
    }

    pub fn mark(&self, (row, column): Square) -> Mark {
        self.marks[row][column]
    }

    pub fn marked(&self, mark: Mark) -> impl Iterator<Item = Square> {
        (0..SIDE * SIDE)
            .map(|at| (at / SIDE, at % SIDE))
            .filter(move |&square| self.mark(square) == mark)
    }

    pub fn ships_afloat(&self) -> usize {
        self.ships.iter().filter(|ship| self.mark(ship[0]) != Mark::Sunk).count()
    }

    pub fn fire(&mut self, square: Square) -> Shot {
        let struck = self.ships.iter().find(|ship| ship.contains(&square));
        self.marks[square.0][square.1] = if struck.is_some() { Mark::Wounded } else { Mark::Water };
        match struck {
            None => Shot::Miss,
            Some(ship) if ship.iter().any(|&part| self.mark(part) == Mark::Unknown) => Shot::Hit,
            Some(ship) => {
                ship.iter().for_each(|&(row, column)| self.marks[row][column] = Mark::Sunk);
                Shot::Sinks { size: ship.len() }
            }
        }
    }

    /// One row as it is drawn, with the unharmed ships shown only to their owner.
    pub fn row(&self, row: usize, is_own: bool) -> String {
        let draw = |column| match self.mark((row, column)) {
            Mark::Unknown
                if is_own && self.ships.iter().any(|ship| ship.contains(&(row, column))) =>
            {
                " O"
            }
            Mark::Unknown => " .",
            Mark::Water => " ~",
            Mark::Wounded => " x",
            Mark::Sunk => " #",
        };
        format!("{:>2}{}", row + 1, (0..SIDE).map(draw).collect::<String>())
    }
}

/// A square as players call it: a letter for the column, then the row.
pub struct Call(pub Square);

impl Call {
    pub fn parse(text: &str) -> Option<Self> {
        let (letter, number) = text.split_at_checked(1)?;
        let column = "abcdefghij".find(&letter.to_lowercase())?;
        let row = number.trim().parse::<usize>().ok()?.checked_sub(1)?;
        (row < SIDE).then_some(Self((row, column)))
    }
}

impl fmt::Display for Call {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", char::from(b'a' + self.0.1 as u8), self.0.0 + 1)
    }
}
