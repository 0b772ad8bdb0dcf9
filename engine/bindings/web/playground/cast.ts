import type { Fact, World } from "cif-engine";
import type { Sitter } from "./face.ts";

/** Someone in the place on show, as the panels draw them. */
export interface Person extends Sitter {
  name: string;
  /** The strongest that they feel. */
  emotion: string | null;
}

export function castOf(world: World, facts: Fact[], place: string): Person[] {
  const hasGender = facts.some(({ name, scope }) => name === "gender" && scope === "own");
  return world.cast(place).map((id) => ({
    id,
    name: world.character(id).name,
    isWoman: hasGender && world.get("gender", id) === "woman",
    emotion: world.emotions(id)[0]?.emotion ?? null,
  }));
}
