//! Connects the rules to the store, the gate and the registries.

use std::path::Path;

use gate::Gate;
use gate::calls::{self, Servers};
use model::{Approval, Concern, Recipes, ReleaseCheck, Shell, Step, TagPush, ToolCall};
use policy::{GatePart, Lookups};
use project::git::{GitError, Repo};
use project::reviews::Receipt;
use project::{Change, Machine};
use store::Store;

use crate::Request;

pub(crate) struct Sources<'a> {
    request: &'a Request<'a>,
    store: Store,
    servers: Servers<'a>,
}

impl<'a> Sources<'a> {
    pub fn new(request: &'a Request<'a>) -> Self {
        Self {
            request,
            store: Store::of(request.machine),
            servers: Servers::new(request.machine, request.wait),
        }
    }

    /// Why the gate must not be started unasked, if it would itself do something that the guard stops.
    fn harm_in_gate(&self, repo: &Repo) -> Option<String> {
        // A gate that tags would otherwise be judged without end.
        let waived = ["release-gate", "intake", "review", "threat-model"].map(str::to_owned);
        let request = Request {
            machine: &self.request.machine.at(&repo.root),
            call: &ToolCall::command("handhold gate run", Shell::Bash),
            waived: &waived,
            ..*self.request
        };

        match request.judge() {
            Ok(judged) if judged.findings.is_empty() => None,
            Ok(judged) => Some(format!(
                "The release gate was not run, because it does something that needs your approval. Once \
                 `handhold gate run` has passed, the tag can be made.\n{}",
                judged.reasons()
            )),
            Err(error) => Some(format!("The release gate cannot be checked: {error}.")),
        }
    }
}

impl Lookups for Sources<'_> {
    fn is_approved(&self, approval: &Approval) -> bool {
        self.store.is_approved(approval)
    }

    fn is_made_by_agent(&self, file: &Path) -> bool {
        self.store.is_made_by_agent(file)
    }

    fn receipts(&self, project: &Path) -> Result<Vec<Receipt>, String> {
        self.store.receipts(project)
    }

    fn package_concerns(&self, steps: &[Step]) -> Vec<Concern> {
        let packages = supply::manifests::added(steps);
        if packages.is_empty() {
            return Vec::new();
        }

        let Request {
            machine,
            config,
            wait,
            ..
        } = self.request;
        if let Some(wait) = wait {
            wait(config.supply.timeout_seconds);
        }
        let settings = wait.is_some().then_some(&config.supply);
        supply::check(machine, settings, &packages)
    }

    fn check_release(&self, steps: &[Step]) -> ReleaseCheck {
        let context = calls::Context {
            machine: self.request.machine,
            settings: &self.request.config.release,
            wait: self.request.wait,
            servers: &self.servers,
            harm_in_gate: &|repo| self.harm_in_gate(repo),
        };
        calls::check(&context, steps)
    }

    fn publishes_tags(&self, repo: &Repo, push: &TagPush) -> Result<bool, GitError> {
        self.servers.would_gain_tags(repo, push)
    }

    fn changed_gate_part(&self, root: &Path, change: &Change) -> Option<GatePart> {
        if gate::is_changed_by(root, &change.real, || change.new_text()) {
            Some(GatePart::Definition)
        } else {
            gate::is_open_checklist(root, &change.real).then_some(GatePart::OpenChecklist)
        }
    }

    fn has_gate(&self, root: &Path) -> bool {
        !matches!(Gate::find(root), Ok(None))
    }

    fn gate_recipes(
        &self,
        machine: &Machine,
        changed: Option<(&Path, &str)>,
    ) -> Result<Recipes, String> {
        effects::gate_recipes(machine, changed).map_err(|limit| limit.to_string())
    }
}
