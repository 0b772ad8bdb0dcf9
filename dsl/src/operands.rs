//! What the parts of a compiled pack refer to.

use cif_engine::pack::{
    Body, Case, Domain, Expression, ExpressionId, Line, Part, Search, Target, Topic,
};

pub(crate) type Visit<'a> = dyn FnMut(ExpressionId) + 'a;

/// Visits the expressions that this one reads. Whom `other` leaves out is not among them, since
/// leaving out nobody does no harm.
pub(crate) fn operands(expression: &Expression, visit: &mut Visit<'_>) {
    match expression {
        Expression::Literal(_) | Expression::Role(_) => {}
        Expression::Read(target) => of_target(target, visit),
        Expression::Property(_, list) | Expression::All(list) | Expression::Any(list) => {
            list.iter().copied().for_each(visit);
        }
        Expression::Not(only)
        | Expression::Negate(only)
        | Expression::Abs(only)
        | Expression::Floor(only)
        | Expression::Tagged { subject: only, .. } => visit(*only),
        Expression::Binary(_, first, second)
        | Expression::Call { me: first, you: second, .. }
        | Expression::Random { low: first, high: second, .. } => {
            [*first, *second].into_iter().for_each(visit);
        }
        Expression::If { condition, then, otherwise } => {
            [*condition, *then, *otherwise].into_iter().for_each(visit);
        }
        Expression::Total { search, amount } => {
            of_search(search, visit);
            visit(*amount);
        }
        Expression::Times(times) => {
            let what = if let Topic::Interaction(what) = times.what { Some(what) } else { None };
            [what, times.by, times.to, times.about, times.outcome]
                .into_iter()
                .flatten()
                .for_each(visit);
        }
        Expression::Was(steps) => {
            let read = steps.iter().flat_map(|step| step.subjects.iter().chain([&step.value]));
            read.copied().for_each(visit);
        }
    }
}

pub(crate) fn of_target(target: &Target, visit: &mut Visit<'_>) {
    target.subjects.iter().copied().chain(target.believer).for_each(visit);
}

pub(crate) fn of_search(search: &Search, visit: &mut Visit<'_>) {
    for binder in &search.binders {
        if let Domain::At(place) | Domain::PlacesNear(place) = binder.domain {
            visit(place);
        }
    }
    search.when.into_iter().for_each(visit);
}

pub(crate) fn of_line(line: &Line, visit: &mut Visit<'_>) {
    line.when.into_iter().for_each(&mut *visit);
    for part in &line.text {
        match part {
            Part::Text(_) | Part::Either(_) => {}
            Part::Value { value, .. } => visit(*value),
            Part::Phrase { me, you, .. } => [*me, *you].into_iter().for_each(&mut *visit),
            Part::Select { value, cases } => {
                visit(*value);
                for (case, _) in cases {
                    if let Case::Equals(case) = case {
                        visit(*case);
                    }
                }
            }
        }
    }
}

/// The expressions that the body of a definition or a phrase starts from.
pub(crate) fn of_definition(body: &Body) -> Vec<ExpressionId> {
    let mut roots = Vec::new();
    match body {
        Body::Formula { value, .. } => roots.push(*value),
        Body::Influence(clauses) => {
            for clause in clauses {
                roots.push(clause.amount);
                of_search(&clause.search, &mut |root| roots.push(root));
            }
        }
        Body::Phrase(lines) => {
            lines.iter().for_each(|line| of_line(line, &mut |root| roots.push(root)))
        }
        _ => {}
    }
    roots
}
