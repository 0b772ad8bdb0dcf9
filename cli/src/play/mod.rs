//! A visit to a scene, played in a terminal. Time passes only when the player lets it.

mod look;
mod talk;

use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::Duration;

use cif_dsl::printable;
use cif_engine::pack::Space;
use cif_engine::{CharacterId, Offer, Where, Who, World};

use self::talk::Purpose;
use crate::failure::{Failure, Result};
use crate::stage::duration;
use crate::transcript::{Transcript, spaced};

const HELP: &str = "\
look           who is here
watch [TIME]   listen to the room, for 20s unless you say
talk NAME      choose an intent, then what to do, then your words
news NAME      ask what they have heard
lie NAME       tell them something that you make up
stand NAME     see where you stand with them
travel [PLACE] go to another place
save [FILE]    save the game; `cif play --load FILE` goes on from it
quit
Answer a numbered list with its number. Any other command walks away from it.";

const DEFAULT_WATCH: Duration = Duration::from_secs(20);

pub struct Visit {
    pub world: World,
    player: CharacterId,
    /// Who the player is talking with.
    partner: Option<CharacterId>,
    save: Option<PathBuf>,
    transcript: Transcript,
    /// What each number of the last list stands for.
    menu: Vec<Pick>,
}

#[derive(Clone)]
enum Pick {
    Offers(Vec<Offer>, talk::Stage),
    Line(usize),
    Destination(Destination),
}

#[derive(Clone)]
struct Destination {
    key: String,
    name: String,
    /// The scene that brings it into the world, if it is not there yet.
    scene: Option<String>,
}

fn say(out: &mut dyn Write, text: impl std::fmt::Display) -> Result {
    Ok(writeln!(out, "{}", printable(&text.to_string()))?)
}

/// A mistake of the player's, which the game answers and outlives.
fn mistake(text: impl ToString) -> Failure {
    Failure::Usage(text.to_string())
}

impl Visit {
    pub fn new(world: World, player: CharacterId, save: Option<PathBuf>) -> Self {
        Self {
            world,
            player,
            partner: None,
            save,
            transcript: Transcript::new(false),
            menu: Vec::new(),
        }
    }

    pub fn welcome(&mut self, out: &mut dyn Write) -> Result {
        self.world.events().for_each(drop);
        self.look(out)?;
        say(out, "Type `help` for what you can do.")?;
        self.pass(Duration::ZERO, out)
    }

    /// False means that the player has left the game.
    pub fn obey(&mut self, line: &str, out: &mut dyn Write) -> Result<bool> {
        let (verb, rest) =
            line.split_once(' ').map_or((line, ""), |(verb, rest)| (verb, rest.trim()));
        let done = match verb.to_lowercase().as_str() {
            "" => Ok(()),
            "quit" | "exit" => return Ok(false),
            "help" | "?" => say(out, HELP),
            "look" => self.look(out),
            "stand" => self.find(rest).and_then(|who| self.stand(&who, out)),
            "save" => self.save(rest, out),
            "watch" | "wait" => self.watch(rest, out),
            "talk" => self.approach(rest, Purpose::Talk, out),
            "news" => self.approach(rest, Purpose::News, out),
            "lie" => self.approach(rest, Purpose::Lie, out),
            "travel" => self.travel(rest, out),
            verb if let Ok(number) = verb.parse() => self.pick(number, out),
            _ => Err(mistake(format!("There is no command `{verb}`. Type `help` for the list."))),
        };
        match done {
            Err(Failure::Usage(message) | Failure::Data(message)) => {
                say(out, message).map(|()| true)
            }
            done => done.map(|()| true),
        }
    }

    fn offer(&mut self, menu: Vec<(String, Pick)>, out: &mut dyn Write) -> Result {
        self.menu.clear();
        for (label, pick) in menu {
            self.menu.push(pick);
            say(out, format_args!("{:>3}. {label}", self.menu.len()))?;
        }
        Ok(())
    }

    fn pick(&mut self, number: usize, out: &mut dyn Write) -> Result {
        let pick = self.menu.get(number.wrapping_sub(1)).cloned();
        let pick = pick.ok_or_else(|| mistake(format!("There is no choice {number} just now.")))?;
        self.menu.clear();
        match pick {
            Pick::Offers(offers, stage) => self.narrow(offers, stage, out),
            Pick::Line(choice) => {
                self.world.choose(choice)?;
                self.pass(Duration::ZERO, out)
            }
            Pick::Destination(destination) => self.go(&destination, out),
        }
    }

    fn watch(&mut self, time: &str, out: &mut dyn Write) -> Result {
        let time = if time.is_empty() { DEFAULT_WATCH } else { duration(time).map_err(mistake)? };
        self.walk_away(out)?;
        self.pass(time, out)
    }

    fn save(&mut self, path: &str, out: &mut dyn Write) -> Result {
        let path = Some(Path::new(path)).filter(|_| !path.is_empty()).or(self.save.as_deref());
        let path = path.ok_or_else(|| mistake("Name a file: `save tavern.cifsave`."))?;
        crate::live::save(&self.world, path)?;
        say(out, format_args!("Saved to {}.", path.display()))
    }

    fn here(&self) -> Result<Where> {
        self.world
            .whereabouts(self.player)?
            .ok_or_else(|| mistake("You are on the road. Try `travel`."))
    }

    fn others(&self) -> Result<Vec<Who>> {
        let cast = self.world.cast(self.here()?.id)?.iter().filter(|&&id| id != self.player);
        Ok(cast.map(|&id| self.world.who(id)).collect::<std::result::Result<_, _>>()?)
    }

    fn find(&self, name: &str) -> Result<Who> {
        only_match(self.others()?, name, |who| [&who.name, &who.key].map(|text| text.to_string()))
    }

    /// The other places of this world, and those of the scenes that are one place each.
    fn destinations(&self) -> Result<Vec<Destination>> {
        let (rules, here) = (self.world.rules(), self.world.whereabouts(self.player)?);
        let known = self.world.places().filter(|place| Some(place) != here.as_ref());
        let known = known.map(|place| Destination {
            key: place.key.to_string(),
            name: place.name.to_string(),
            scene: None,
        });
        let unvisited = rules.names.in_space(Space::Scene).filter_map(|symbol| {
            let scene = rules.scenes.get(&symbol).filter(|scene| scene.includes.is_empty())?;
            let [place] = &scene.places[..] else { return None };
            let scene = Some(rules.names.label(symbol).to_string());
            self.world.find_place(&place.id).is_none().then(|| Destination {
                key: place.id.clone(),
                name: place.name.clone(),
                scene,
            })
        });
        Ok(known.chain(unvisited).collect())
    }

    fn travel(&mut self, name: &str, out: &mut dyn Write) -> Result {
        let destinations = self.destinations()?;
        if destinations.is_empty() {
            return Err(mistake("There is nowhere else to go."));
        }
        self.walk_away(out)?;
        if name.is_empty() {
            let label = |it: &Destination| format!("{} ({})", it.name, spaced(&it.key));
            return self.offer(
                destinations.into_iter().map(|it| (label(&it), Pick::Destination(it))).collect(),
                out,
            );
        }
        self.go(
            &only_match(destinations, &spaced(name), |it| [it.name.clone(), spaced(&it.key)])?,
            out,
        )
    }

    /// A place that was set up on its own goes dormant behind the player; one on a road lives on.
    fn go(&mut self, destination: &Destination, out: &mut dyn Write) -> Result {
        let left = self.world.whereabouts(self.player)?;
        if let Some(scene) = &destination.scene {
            self.world.add_scene(scene)?;
        }
        let place =
            self.world.find_place(&destination.key).ok_or(cif_engine::Error::UnknownPlace)?;
        self.world.move_to(self.player, Some(place))?;
        self.world.set_live(place, true)?;
        if let Some(left) =
            left.filter(|left| self.world.roads(left.id).is_ok_and(|roads| roads.is_empty()))
        {
            self.world.set_live(left.id, false)?;
        }
        self.world.events().for_each(drop);
        self.transcript = Transcript::new(false);
        self.look(out)
    }
}

/// The one thing with a name that is, or else holds, what was typed.
fn only_match<T>(mut things: Vec<T>, typed: &str, names: impl Fn(&T) -> [String; 2]) -> Result<T> {
    let wanted = typed.to_lowercase();
    let list =
        |things: &[T]| things.iter().map(|it| names(it)[0].clone()).collect::<Vec<_>>().join(", ");
    let choices = list(&things);
    let closeness = |thing: &T| {
        let ranks = names(thing)
            .map(|name| name.to_lowercase())
            .map(|name| [name == wanted, name.starts_with(&wanted), name.contains(&wanted)]);
        ranks[0].max(ranks[1])
    };
    let best = things.iter().map(closeness).max().filter(|rank| rank.contains(&true));
    things.retain(|thing| Some(closeness(thing)) == best);
    match things.len() {
        0 => Err(mistake(format!("There is no `{typed}` here. There is: {choices}."))),
        1 => Ok(things.remove(0)),
        _ => Err(mistake(format!("Which one: {}?", list(&things)))),
    }
}
