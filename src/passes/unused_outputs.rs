//! Makes private each output that nothing reads, so that the code for it is dead.

use super::varyings;
use crate::base::compile_error::Result;
use crate::ir::{BuiltIn, Module, Storage};

/// `next_stage` is `None` for the fragment stage, whose first colour is all that a target takes.
pub fn hide(module: &mut Module, next_stage: Option<&Module>) -> Result<()> {
    let received = next_stage.map(|fragment| varyings::received_outputs(module, fragment));
    for (variable, storage) in module.used_variables() {
        let Storage::Output(slot) = storage else { continue };
        let is_read = match &received {
            Some(received) => received.contains(&variable) || slot.builtin == Some(BuiltIn::Position),
            None => slot.builtin.is_none() && slot.location == 0,
        };
        if !is_read {
            module.set_storage(variable, Storage::Private);
        }
    }
    Ok(())
}
