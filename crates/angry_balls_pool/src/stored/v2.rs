//! Version 2 of links to shots: version 1's, and where the balls stopped.

use super::{FormatError, SharedShot, Stops, parse, v1};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct StoredShot {
    pub shot: v1::StoredShot,
    /// By ball, in tenths of a millimetre.
    pub stops: BTreeMap<u8, (i16, i16)>,
}

pub(super) fn read_shot(text: &str) -> Result<SharedShot, FormatError> {
    let StoredShot { shot, stops } = parse(text, "a shot")?;
    Ok(SharedShot { stops: Some(Stops(stops)), ..shot.into_shared()? })
}
