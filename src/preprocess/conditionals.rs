//! The stack of open `#if` groups.

use super::{Location, Result};
use crate::base::Code;

#[derive(Clone, Copy, PartialEq)]
enum Branch {
    Active,
    /// Active or not, by a condition that the caller cannot evaluate.
    Undetermined,
    /// A later branch may be active.
    Pending,
    /// An earlier branch was active, or the whole group is in an inactive branch.
    Finished,
}

struct Group {
    branch: Branch,
    has_else: bool,
    location: Location,
}

#[derive(Default)]
pub struct ConditionalStack {
    groups: Vec<Group>,
}

impl ConditionalStack {
    pub fn is_directive(name: &str) -> bool {
        matches!(name, "if" | "ifdef" | "ifndef" | "elif" | "else" | "endif")
    }

    /// Whether the next line is compiled, or may be.
    pub fn is_active(&self) -> bool {
        self.groups.last().is_none_or(|group| matches!(group.branch, Branch::Active | Branch::Undetermined))
    }

    pub fn is_empty(&self) -> bool {
        self.groups.is_empty()
    }

    /// Applies the directive `name`. `evaluate` is called only if its condition matters, and gives `None` for one
    /// that cannot be determined.
    pub fn apply_directive(
        &mut self,
        name: &str,
        location: Location,
        evaluate: impl FnOnce() -> Result<Option<bool>>,
    ) -> Result<()> {
        let select_branch = || {
            Ok(match evaluate()? {
                Some(true) => Branch::Active,
                Some(false) => Branch::Pending,
                None => Branch::Undetermined,
            })
        };
        if name.starts_with("if") {
            let branch = if self.is_active() { select_branch()? } else { Branch::Finished };
            self.groups.push(Group { branch, has_else: false, location });
            return Ok(());
        }
        let Some(group) = self.groups.last_mut() else {
            return Err(location.error(Code::BadDirective, format!("`#{name}` has no `#if`")));
        };
        if name == "endif" {
            self.groups.pop();
            return Ok(());
        }
        if group.has_else {
            return Err(location.error(Code::BadDirective, format!("`#{name}` comes after `#else`")));
        }
        group.has_else = name == "else";
        group.branch = match group.branch {
            Branch::Active | Branch::Finished => Branch::Finished,
            Branch::Pending | Branch::Undetermined if group.has_else => Branch::Active,
            Branch::Pending | Branch::Undetermined => select_branch()?,
        };
        Ok(())
    }

    pub(super) fn check_closed(&self) -> Result<()> {
        match self.groups.last() {
            Some(group) => Err(group.location.error(Code::BadDirective, "the conditional has no `#endif`")),
            None => Ok(()),
        }
    }
}
