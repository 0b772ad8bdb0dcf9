//! The events that the game has not yet taken. Beyond a count or a size, the oldest are dropped.

use std::collections::VecDeque;

use postcard::ser_flavors::Size;
use serde::{Deserialize, Serialize};

use crate::event::{Event, What};
use crate::limits::{MAX_QUEUED_BYTES, MAX_QUEUED_EVENTS};

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub(crate) struct Outbox {
    pub events: VecDeque<Event>,
    pub dropped: u64,
    #[serde(skip)]
    bytes: usize,
}

/// The bytes that an event takes in a save.
fn size(event: &Event) -> usize {
    postcard::serialize_with_flavor(event, Size::default()).unwrap_or(0)
}

impl Outbox {
    /// Gives the event's size.
    pub fn push(&mut self, event: Event) -> usize {
        let bytes = size(&event);
        while (self.events.len() >= MAX_QUEUED_EVENTS || self.bytes + bytes > MAX_QUEUED_BYTES)
            && self.pop().is_some()
        {
            self.dropped += 1;
        }
        self.events.push_back(event);
        self.bytes += bytes;
        bytes
    }

    /// The oldest event, or first one that counts those that were dropped.
    pub fn take(&mut self, talk: i64) -> Option<Event> {
        match std::mem::take(&mut self.dropped) {
            0 => self.pop(),
            count => {
                let t = self.events.front().map_or(talk, |event| event.t);
                Some(Event { t, place: None, what: What::Dropped { count } })
            }
        }
    }

    pub(super) fn measure(&mut self) {
        self.bytes = self.events.iter().map(size).sum();
    }

    fn pop(&mut self) -> Option<Event> {
        self.events.pop_front().inspect(|event| self.bytes -= size(event))
    }
}
