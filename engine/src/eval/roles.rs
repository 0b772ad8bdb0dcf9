//! Finds whom a role ranges over.

use super::Session;
use crate::graph::{Domain, Link, NodeId, Slot};
use crate::rules::Choice;
use crate::state::{CharacterId, PlaceId, Rumor};

impl Session<'_> {
    /// Adds a domain's members to `out`, each once. Where an anchor has columns, adds those of all.
    pub fn members(&mut self, domain: &Domain, out: &mut Vec<i64>) {
        let (state, here) = (self.view.state, self.view.place);
        let cast = |place| state.cast(place).iter().map(|id| id.raw());
        match domain {
            Domain::Here => out.extend(cast(here)),
            Domain::Earshot => {
                let values = &self.memory.frame.values;
                let parties = [Slot::INITIATOR, Slot::RECEIVER].map(|slot| values[slot.index()]);
                let earshot = self.view.situation.earshot.as_deref();
                let hears = |id: &i64| {
                    earshot.is_none_or(|them| them.contains(&CharacterId::from_raw(*id)))
                };
                out.extend(cast(here).filter(|id| !parties.contains(id)).filter(hears));
            }
            Domain::Places => out.extend(state.place_ids().map(PlaceId::raw)),
            Domain::At(place) => {
                self.each_anchor(*place, |place| out.extend(cast(PlaceId::from_raw(place))))
            }
            Domain::PlacesNear(place) => self.each_anchor(*place, |place| {
                let roads = state
                    .place(PlaceId::from_raw(place))
                    .into_iter()
                    .flat_map(|place| &place.roads);
                out.extend(roads.map(|id| id.raw()));
            }),
            Domain::Linked(links) => {
                for &(anchor, link) in links {
                    self.each_anchor(anchor, |anchor| {
                        let anchor = CharacterId::from_raw(anchor);
                        let Some(character) = state.character(anchor) else { return };
                        match link {
                            Link::Itself => out.push(anchor.raw()),
                            Link::Toward(fact) => {
                                out.extend(character.toward(fact).map(|(id, _)| id.raw()))
                            }
                            Link::Acquainted => {
                                out.extend(
                                    character
                                        .acquaintances
                                        .keys()
                                        .chain(&character.known_by)
                                        .map(|id| id.raw()),
                                );
                            }
                            Link::Believed(fact) => {
                                let cells =
                                    character.beliefs.keys().filter(|cell| cell.fact == fact);
                                let named = cells.flat_map(|cell| cell.of.characters());
                                out.extend(
                                    named
                                        .filter(|&id| state.character(id).is_some())
                                        .map(|id| id.raw()),
                                );
                            }
                        }
                    });
                }
                out.sort_unstable();
                out.dedup();
            }
        }
        self.spend(2 * out.len());
    }

    /// Adds the third parties or the rumors that a choice is made among.
    pub fn candidates(&mut self, choice: &Choice, local: &[Rumor], out: &mut Vec<i64>) {
        match &choice.domain {
            Some(domain) => self.members(domain, out),
            None => out.extend(local.iter().map(|rumor| rumor.id.raw())),
        }
    }

    fn each_anchor(&mut self, anchor: NodeId, mut visit: impl FnMut(i64)) {
        if self.shape(anchor).is_none() {
            return visit(self.uniform(anchor));
        }
        let mut anchors = self.memory.take_list();
        self.values(anchor, &mut anchors);
        anchors.sort_unstable();
        anchors.dedup();
        anchors.iter().copied().for_each(visit);
        self.memory.return_list(anchors);
    }
}
