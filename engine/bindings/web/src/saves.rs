//! Saving, loading, and changing the rules of a running world.

use js_sys::{Reflect, Uint8Array};
use serde_json::json;
use wasm_bindgen::prelude::*;

use crate::convert::{Result, refusal, to_js};
use crate::rules::Rules;
use crate::world::World;

#[wasm_bindgen]
impl World {
    /// The whole world, at any moment, with the events not yet taken. Every host can load it.
    #[wasm_bindgen(unchecked_return_type = "Uint8Array<ArrayBuffer>")]
    pub fn save(&self) -> Vec<u8> {
        self.0.save()
    }

    /// Opens a save under rules that may have changed since. Under the same rules there are no
    /// notes, and the world goes on exactly as the saved one would have.
    #[wasm_bindgen(unchecked_return_type = "{ world: World, notes: LoadNote[] }")]
    pub fn load(
        rules: &Rules,
        #[wasm_bindgen(unchecked_param_type = "Uint8Array")] save: &JsValue,
    ) -> Result {
        let save: &Uint8Array =
            save.dyn_ref().ok_or_else(|| refusal("save", "give a Uint8Array"))?;
        let (world, report) = cif_engine::World::load(rules.0.clone(), &save.to_vec())?;
        let loaded = to_js(json!({ "notes": notes(&report) }))?;
        _ = Reflect::set(&loaded, &"world".into(), &Self(world).into());
        Ok(loaded)
    }

    /// Swaps in other rules, as saving and then loading under them would.
    #[wasm_bindgen(unchecked_return_type = "LoadNote[]")]
    pub fn reload(&mut self, rules: &Rules) -> Result {
        to_js(notes(&self.0.reload(rules.0.clone())))
    }
}

fn notes(report: &cif_engine::LoadReport) -> Vec<serde_json::Value> {
    let with_text = |note| {
        let mut fields = json!(note);
        fields["text"] = ToString::to_string(note).into();
        fields
    };
    report.notes.iter().map(with_text).collect()
}
