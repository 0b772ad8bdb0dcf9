//! A tavern in a headless Bevy app. Characters walk over before they speak, and each line waits for
//! its voice-over.

use std::collections::HashMap;
use std::time::Duration;

use bevy_app::prelude::*;
use bevy_ecs::prelude::*;
use bevy_time::prelude::*;
use bevy_time::{TimePlugin, TimeUpdateStrategy};
use cif_dsl::Sources;
use cif_engine::{CharacterId, ExchangeId, Pacing, What};

const FRAME: Duration = Duration::from_millis(20);
const METRES_A_SECOND: f32 = 1.4;
const TALKING_DISTANCE: f32 = 1.0;
const TIME_FOR_A_LETTER: Duration = Duration::from_millis(60);

#[derive(Resource)]
struct Social {
    world: cif_engine::World,
    bodies: HashMap<CharacterId, Entity>,
}

/// Metres along the bar.
#[derive(Component)]
struct Position(f32);

#[derive(Component)]
struct Walking {
    to: Entity,
    exchange: ExchangeId,
}

#[derive(Component)]
struct Speaking {
    clip: Timer,
    exchange: ExchangeId,
}

#[derive(Message)]
struct Said {
    speaker: Entity,
    listener: Entity,
    subtitle: String,
}

fn main() -> Result {
    let mut app = tavern()?;
    app.add_systems(PostUpdate, show_subtitles);
    play(&mut app, Duration::from_secs(90));
    Ok(())
}

fn tavern() -> Result<App> {
    let files = cif_content::files("bannerlord").ok_or("no such pack")?;
    let rules = cif_dsl::check_all([Sources::new("bannerlord", files)]).into_rules()?;
    let mut world = cif_engine::World::new(rules, 7);
    world.add_scene("tavern")?;
    world.set_pacing(Pacing { hold_approaches: true, hold_lines: true });
    world.grant_effects(true);

    let mut app = App::new();
    let seated = world.characters().enumerate();
    let bodies = seated
        .map(|(seat, who)| (who.id, app.world_mut().spawn(Position(2.0 * seat as f32)).id()))
        .collect();
    app.add_plugins(TimePlugin)
        .insert_resource(Social { world, bodies })
        .add_message::<Said>()
        .add_systems(Update, (walk, voice, socialise).chain());
    Ok(app)
}

/// With no window to wait for, frames follow at once.
fn play(app: &mut App, time: Duration) {
    app.insert_resource(TimeUpdateStrategy::ManualDuration(FRAME));
    for _ in 0..time.as_millis() / FRAME.as_millis() {
        app.update();
    }
}

fn socialise(
    mut commands: Commands,
    mut social: ResMut<Social>,
    mut said: MessageWriter<Said>,
    time: Res<Time>,
) -> Result {
    let Social { world, bodies } = &mut *social;
    world.advance(time.delta())?;
    for event in world.events() {
        match event.what {
            What::Approach(parties) => {
                let (to, exchange) = (bodies[&parties.receiver.id], parties.exchange);
                commands.entity(bodies[&parties.initiator.id]).insert(Walking { to, exchange });
            }
            What::Line { exchange, speaker, listener, text, .. } => {
                let clip = Timer::new(TIME_FOR_A_LETTER * text.len() as u32, TimerMode::Once);
                let subtitle = format!("{speaker}: {text}");
                let (speaker, listener) = (bodies[&speaker.id], bodies[&listener.id]);
                commands.entity(speaker).insert(Speaking { clip, exchange });
                said.write(Said { speaker, listener, subtitle });
            }
            What::BrokenOff { parties, .. } => {
                for party in [parties.initiator, parties.receiver] {
                    commands.entity(bodies[&party.id]).remove::<(Walking, Speaking)>();
                }
            }
            _ => {}
        }
    }
    Ok(())
}

fn walk(
    mut commands: Commands,
    mut social: ResMut<Social>,
    mut positions: Query<&mut Position>,
    walkers: Query<(Entity, &Walking)>,
    time: Res<Time>,
) -> Result {
    for (body, walking) in &walkers {
        let [mut own, goal] = positions.get_many_mut([body, walking.to])?;
        let gap = goal.0 - own.0;
        if gap.abs() > TALKING_DISTANCE {
            own.0 += gap.signum() * METRES_A_SECOND * time.delta_secs();
        } else {
            commands.entity(body).remove::<Walking>();
            social.world.proceed(walking.exchange)?;
        }
    }
    Ok(())
}

fn voice(
    mut commands: Commands,
    mut social: ResMut<Social>,
    mut speakers: Query<(Entity, &mut Speaking)>,
    time: Res<Time>,
) -> Result {
    for (body, mut speaking) in &mut speakers {
        if speaking.clip.tick(time.delta()).is_finished() {
            commands.entity(body).remove::<Speaking>();
            social.world.proceed(speaking.exchange)?;
        }
    }
    Ok(())
}

fn show_subtitles(mut said: MessageReader<Said>, positions: Query<&Position>) -> Result {
    for Said { speaker, listener, subtitle } in said.read() {
        let [from, to] = positions.get_many([*speaker, *listener])?;
        println!("{subtitle}  [at {:.1} m, to {:.1} m]", from.0, to.0);
    }
    Ok(())
}

#[test]
fn nobody_speaks_from_afar_or_over_the_other() -> Result {
    #[derive(Resource)]
    struct Lines(u32);

    fn listen(
        mut said: MessageReader<Said>,
        mut lines: ResMut<Lines>,
        bodies: Query<(&Position, Has<Speaking>)>,
    ) -> Result {
        for line in said.read() {
            let [(speaker, _), (listener, is_speaking)] =
                bodies.get_many([line.speaker, line.listener])?;
            assert!(
                (speaker.0 - listener.0).abs() <= TALKING_DISTANCE && !is_speaking,
                "{}",
                line.subtitle
            );
            lines.0 += 1;
        }
        Ok(())
    }

    let mut app = tavern()?;
    app.insert_resource(Lines(0)).add_systems(PostUpdate, listen);
    play(&mut app, Duration::from_secs(180));
    assert!(app.world().resource::<Lines>().0 > 10);
    Ok(())
}
