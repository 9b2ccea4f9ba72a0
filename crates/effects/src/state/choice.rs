//! Which of its values each variable has, while one command is played again and again.

use super::Key;

/// Up to this many combinations of values are all tried. Past it, each value still gets its turn.
const MOST_COMBINATIONS: usize = 16;

/// Counts through the values of the variables that a command looks at, as an odometer does.
#[derive(Default)]
pub struct Choice {
    /// In the order that the command has come to them.
    wheels: Vec<Wheel>,
    turn: usize,
    /// The most values of any variable that got no wheel.
    widest_without_wheel: usize,
}

struct Wheel {
    key: Key<'static>,
    position: usize,
    count: usize,
}

impl Choice {
    /// The position to take among a variable's `count` values, on this turn.
    pub fn among(&mut self, key: &Key, count: usize) -> usize {
        if count == 1 {
            return 0;
        }
        if let Some(wheel) = self
            .wheels
            .iter()
            .find(|wheel| wheel.key == *key && wheel.count == count)
        {
            return wheel.position;
        }

        let combinations: usize = self.wheels.iter().map(|wheel| wheel.count).product();
        if combinations * count > MOST_COMBINATIONS {
            self.widest_without_wheel = self.widest_without_wheel.max(count);
            return self.turn % count;
        }
        self.wheels.push(Wheel {
            key: key.clone().into_owned(),
            position: 0,
            count,
        });
        0
    }

    /// Whether the command is played more than once.
    pub fn has_alternatives(&self) -> bool {
        !self.wheels.is_empty() || self.turn > 0
    }

    /// Whether some combinations have been left out.
    pub fn is_partial(&self) -> bool {
        self.widest_without_wheel > 0
    }

    /// False if there is no turn left.
    pub fn advance(&mut self) -> bool {
        self.turn += 1;
        while let Some(wheel) = self.wheels.last_mut() {
            wheel.position += 1;
            if wheel.position < wheel.count {
                return true;
            }
            self.wheels.pop();
        }
        self.turn < self.widest_without_wheel
    }
}
