//! Which of the things that a call has done are certain to have happened.

use std::ops::RangeInclusive;

/// A point in the playing of a call. Whatever may only be relied on if it certainly happened keeps one.
#[derive(Clone, Copy, Debug, Default, PartialEq, PartialOrd, Eq, Ord)]
pub struct Moment(usize);

/// Everything is certain until doubt is cast on it, which happens when its branch ends.
#[derive(Default)]
pub struct Timeline {
    now: Moment,
    /// In order, and with no overlap.
    doubtful: Vec<RangeInclusive<Moment>>,
}

/// A doubt that can be lifted again.
pub struct Doubt {
    span: RangeInclusive<Moment>,
    /// The doubts within that span, which remain.
    inner: Vec<RangeInclusive<Moment>>,
}

impl Timeline {
    pub fn now(&self) -> Moment {
        self.now
    }

    /// A moment that is later than all that has happened so far.
    pub fn advance(&mut self) -> Moment {
        self.now.0 += 1;
        self.now
    }

    pub fn is_certain(&self, moment: Moment) -> bool {
        let later = self.doubtful.partition_point(|span| *span.end() < moment);
        self.doubtful
            .get(later)
            .is_none_or(|span| !span.contains(&moment))
    }

    /// What has happened from `start` until now may not have.
    pub fn cast_doubt(&mut self, start: Moment) -> Doubt {
        let first = self.doubtful.partition_point(|span| *span.end() < start);
        let inner = self.doubtful.split_off(first);
        let span = inner.first().map_or(start, |span| start.min(*span.start()))..=self.now;

        self.doubtful.push(span.clone());
        self.advance();
        Doubt { span, inner }
    }

    /// Does nothing if a wider doubt has been cast since.
    pub fn lift(&mut self, doubt: Doubt) {
        if let Some(at) = self.doubtful.iter().rposition(|span| *span == doubt.span) {
            self.doubtful.splice(at..=at, doubt.inner);
        }
    }
}
