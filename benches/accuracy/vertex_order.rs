//! A probe for presets whose picture hangs on the last bit of an interpolated coordinate.
//!
//! Listing the same two triangles' vertices in another order changes only that rounding.

use std::fs;

use anyhow::{Result, ensure};
use shaderfx::harness::Game;

use crate::converted::{Converted, player_files};

const PLAYER_ORDER: &str = "{ 0, 0 }, { 0, 1 }, { 1, 0 }, { 0, 1 }, { 1, 1 }, { 1, 0 }";
const OTHER_ORDER: &str = "{ 0, 0 }, { 1, 0 }, { 0, 1 }, { 1, 0 }, { 1, 1 }, { 0, 1 }";

/// The same presets, with a player that lists its vertices in another order.
pub fn reordered(original: &Converted) -> Result<Converted> {
    let changes = Game::new("")?;
    changes.add("player", &original.folder.join("player"))?;
    for name in &player_files(&original.folder)? {
        changes.write(name, fs::read_to_string(original.folder.join(name))?.replace(PLAYER_ORDER, OTHER_ORDER))?;
    }
    let reordered = original.overlaid(changes)?;
    ensure!(reordered.player != original.player, "the player's quad has changed: update PLAYER_ORDER");
    Ok(reordered)
}
