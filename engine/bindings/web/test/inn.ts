// A small pack, so that no test rests on what a shipped one says.

import { type EventOf, Rules, World, type WorldEvent } from "cif-engine";

export const INN = `
trait kind
feeling friendly in -10..10
game fact coins: number in 0..100 = 20
fact unrest: local number in 0..10
fact festival: global bool
event brawl(brawler: character, room: place, blows: number)
influence goodwill = friendly(me, you) + 2

rumor fighting(brawler: character) { "{brawler} started a fight" }

trigger bruises on brawl {
    room.unrest += blows
    brawler.coins -= 5
    start rumor fighting(brawler)
    appraise brawler {
        caused by brawler
        fails respect
    }
}

goal respect { relevance high }

emotion shame {
    unexpectedness open
    relevance high
    cause self
    probability open
    discrepancy open
    conduciveness low
    control open
    power open
    adjustment open
}

interaction greet {
    initiator { +3 }
    receiver { goodwill }
    thresholds -1..1
    on positive { friendly(receiver, initiator) += 1 }
}

dialog greet {
    "Good day, {you}."
    [positive] "And to you."
    [neutral] "Mm."
    [negative] "Go away."
}

scene inn "The Green Man" {
    character ansel "Ansel" { kind = 0.5 }
    character brid "Bríd" { kind = 0 }
}
`;

export function rulesOf(source: string): Rules {
  return new Rules([{ name: "inn", source }]);
}

export function inn(): World {
  const world = new World(rulesOf(INN), 1);
  world.addScene("inn");
  return world;
}

export function after(ms: number, world: World): WorldEvent[] {
  world.advance(ms);
  return world.events();
}

export function only<Kind extends WorldEvent["kind"]>(
  kind: Kind,
  events: WorldEvent[],
): EventOf<Kind>[] {
  return events.filter((event) => event.kind === kind) as EventOf<Kind>[];
}
