//! What the release gate runs, so that a change to that can be told from any other edit.

use std::path::Path;

use model::{Recipe, Recipes, WriteMode};
use project::Machine;

use crate::Limit;
use crate::holes::shown;
use crate::tracer::Tracer;

/// Plays the gate of the working folder through. `changed` is a file, and the text that it is taken to have.
pub fn gate_recipes(machine: &Machine, changed: Option<(&Path, &str)>) -> Result<Recipes, Limit> {
    let mut tracer = Tracer::new(machine);
    if let Some((file, text)) = changed {
        tracer.store(file, WriteMode::Rewrite, text);
    }
    tracer.recipes = Some(Recipes::default());
    tracer.exec_words(&["handhold", "gate", "run"]);

    let recipes = tracer.recipes.take().unwrap_or_default();
    tracer.finish().map(|_| recipes)
}

impl Tracer<'_> {
    /// `text` is only made if recipes are being collected.
    pub fn note_recipe(&mut self, text: impl FnOnce() -> String) {
        if self.recipes.is_some() {
            let recipe = Recipe {
                owner: self.current_script().to_owned(),
                text: shown(text().trim()),
            };
            self.recipes.get_or_insert_default().all.push(recipe);
        }
    }
}
