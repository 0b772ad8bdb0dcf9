//! What each role stands for at some point of a rule.

use super::{Linked, Linker, Problem, Site};
use crate::graph::{NodeId, Operands, Range, Slot};
use crate::pack::{MAX_LOCALS, Role};

pub type ScopeId = u32;

const ROLES: [(Role, Slot); 11] = [
    (Role::Me, Slot::ME),
    (Role::You, Slot::YOU),
    (Role::Initiator, Slot::INITIATOR),
    (Role::Receiver, Slot::RECEIVER),
    (Role::Intent, Slot::INTENT),
    (Role::Outcome, Slot::OUTCOME),
    (Role::This, Slot::THIS),
    (Role::About, Slot::ABOUT),
    (Role::Rumor, Slot::RUMOR),
    (Role::Here, Slot::HERE),
    (Role::Score, Slot::SCORE),
];

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Scope {
    roles: [NodeId; ROLES.len()],
    locals: Operands,
    /// How many local slots are taken, by this rule and by those that use it.
    taken: usize,
}

/// A bit for each of [`ROLES`].
pub type RoleSet = u16;

impl Scope {
    pub fn role(&self, role: Role) -> Linked<NodeId> {
        let node = match role {
            Role::Local(number) => self.locals.get(usize::from(number)),
            _ => ROLES.iter().position(|(known, _)| *known == role).map(|at| &self.roles[at]),
        };
        node.copied().ok_or_else(|| Problem::misfit("a role that is not in scope"))
    }

    pub fn locals(&self) -> &[NodeId] {
        &self.locals
    }
}

impl Linker<'_> {
    /// The site in which every role is read from its own slot.
    pub(super) fn open_site(&mut self, pack: u32) -> Site {
        let roles = ROLES.map(|(role, slot)| {
            self.rules.graph.slot(slot, if role == Role::Score { Range::NUMBER } else { Range::ID })
        });
        self.site(pack, Scope { roles, locals: Operands::new(), taken: 0 })
    }

    pub(super) fn scope(&self, site: Site) -> &Scope {
        &self.scopes[site.scope as usize]
    }

    pub(super) fn with_roles(&mut self, site: Site, roles: &[(Role, NodeId)]) -> Site {
        let mut scope = self.scope(site).clone();
        for &(role, node) in roles {
            match (role, ROLES.iter().position(|(known, _)| *known == role)) {
                (_, Some(at)) => scope.roles[at] = node,
                (Role::Local(number), None) => {
                    scope.locals.resize(number.into(), NodeId::ZERO);
                    scope.locals.push(node);
                }
                _ => {}
            }
        }
        self.site(site.pack, scope)
    }

    /// What a role stands for. Notes that it was read.
    pub(super) fn role(&mut self, site: Site, role: Role) -> Linked<NodeId> {
        let position = ROLES.iter().position(|(known, _)| *known == role);
        self.roles_read |= position.map_or(0, |at| 1 << at);
        self.scope(site).role(role)
    }

    /// Blanks the other roles, so that a definition is linked once for all who differ only in those.
    pub(super) fn keeping(&mut self, site: Site, kept: RoleSet) -> Site {
        let mut scope = self.scope(site).clone();
        for (at, node) in scope.roles.iter_mut().enumerate() {
            if kept >> at & 1 == 0 {
                *node = NodeId::ZERO;
            }
        }
        self.site(site.pack, scope)
    }

    /// The site inside a definition, which sees none of its user's locals.
    pub(super) fn called_site(&mut self, site: Site, me: NodeId, you: NodeId) -> Site {
        let scope = Scope { locals: Operands::new(), ..self.scope(site).clone() };
        let site = self.site(site.pack, scope);
        self.with_roles(site, &[(Role::Me, me), (Role::You, you)])
    }

    /// Gives a local the next free slot.
    pub(super) fn with_local(
        &mut self,
        site: Site,
        local: u8,
        range: Range,
    ) -> Linked<(Site, Slot)> {
        let mut scope = self.scope(site).clone();
        let slot = Slot::local(scope.taken).ok_or_else(|| {
            let message =
                format!("this rule has more than {MAX_LOCALS} roles and named values at once");
            Problem::new("too-many-roles", message, "split it into smaller rules")
        })?;
        scope.taken += 1;
        let (site, node) = (self.site(site.pack, scope), self.rules.graph.slot(slot, range));
        Ok((self.with_roles(site, &[(Role::Local(local), node)]), slot))
    }

    /// The site whose first locals are arguments with these ranges.
    pub(super) fn with_arguments(
        &mut self,
        site: Site,
        ranges: impl IntoIterator<Item = Range>,
    ) -> Linked<Site> {
        let mut numbered = (0..=u8::MAX).zip(ranges);
        numbered.try_fold(site, |site, (local, range)| Ok(self.with_local(site, local, range)?.0))
    }

    fn site(&mut self, pack: u32, scope: Scope) -> Site {
        Site { pack, scope: self.scopes.insert_full(scope).0 as u32 }
    }
}
