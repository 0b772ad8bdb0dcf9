//! Packs: compiling, linking, and what they declare.

use std::sync::Arc;

use cif_dsl::{Checked, Diagnostic, Input, Sources};
use cif_engine::rules::{Declared, Fact};
use cif_engine::{Number, Pack};
use js_sys::{Array, Object, Reflect, Uint8Array};
use serde::Deserialize;
use serde_json::json;
use wasm_bindgen::prelude::*;

use crate::convert::{Result, from_js, refusal, to_js};

/// Linked packs. Any number of worlds can share them.
#[wasm_bindgen]
pub struct Rules(pub(crate) Arc<cif_engine::Rules>);

#[wasm_bindgen]
impl Rules {
    /// Compiles and links packs, given in load order. Shipped packs that they depend on are added.
    /// Throws an error that lists every fault.
    #[wasm_bindgen(constructor)]
    pub fn new(#[wasm_bindgen(unchecked_param_type = "Pack[]")] packs: &JsValue) -> Result<Self> {
        Ok(Self(check(packs)?.into_rules()?.into()))
    }

    #[wasm_bindgen(js_name = defaultScene)]
    pub fn default_scene(&self) -> Option<String> {
        self.0.default_scene().map(Into::into)
    }

    pub fn scenes(&self) -> Vec<String> {
        self.labels(&self.0.scenes)
    }

    pub fn influences(&self) -> Vec<String> {
        self.labels(&self.0.influences)
    }

    pub fn interactions(&self) -> Vec<String> {
        self.labels(&self.0.interactions)
    }

    pub fn emotions(&self) -> Vec<String> {
        self.labels(&self.0.emotions)
    }

    /// Every trait, status, feeling, relation and fact.
    #[wasm_bindgen(unchecked_return_type = "Fact[]")]
    pub fn facts(&self) -> Result {
        let describe = |fact: &Fact| {
            json!({
                "name": self.0.names.label(fact.symbol),
                "kind": fact.kind,
                "scope": fact.scope,
                "min": Number::from_raw(fact.range.low),
                "max": Number::from_raw(fact.range.high),
            })
        };
        let facts = self.0.facts().filter(|fact| !self.0.goals.contains_key(&fact.symbol));
        to_js(facts.map(describe).collect::<Vec<_>>())
    }

    /// The emotion that an appraisal raises, stage by stage.
    #[wasm_bindgen(unchecked_return_type = "Verdict")]
    pub fn appraise(
        &self,
        #[wasm_bindgen(unchecked_param_type = "Appraisal")] appraisal: &JsValue,
    ) -> Result {
        to_js(self.0.appraise(&from_js("appraisal", appraisal)?))
    }

    fn labels<T>(&self, declared: &Declared<T>) -> Vec<String> {
        declared.keys().map(|&symbol| self.0.names.label(symbol).to_string()).collect()
    }
}

/// Checks packs as `cif lint` does. Without errors, it also gives them as a `.cifpack` file.
#[wasm_bindgen(unchecked_return_type = "Compiled")]
pub fn compile(#[wasm_bindgen(unchecked_param_type = "Pack[]")] packs: &JsValue) -> Result {
    let checked = check(packs)?.lint();
    let diagnostics: Vec<_> = checked.diagnostics.iter().map(Diagnostic::to_json).collect();
    let compiled = to_js(json!({ "diagnostics": diagnostics }))?;
    if let Ok(packs) = checked.into_packs() {
        _ = Reflect::set(&compiled, &"bytes".into(), &Uint8Array::from(&*Pack::encode(&packs)));
    }
    Ok(compiled)
}

/// Lays out a `.cif` file as `cif fmt` does. Throws if it has a syntax error.
#[wasm_bindgen]
pub fn format(source: &str) -> Result<String> {
    Ok(cif_dsl::format(source)?)
}

/// The source files of a shipped pack, by path.
#[wasm_bindgen(js_name = shippedFiles, unchecked_return_type = "Record<string, string>")]
pub fn shipped_files(name: &str) -> Result {
    let files = shipped(name)?.files.into_iter();
    let texts = files.map(|(path, bytes)| (path, String::from_utf8_lossy(&bytes).into()));
    to_js(texts.collect::<serde_json::Map<_, _>>())
}

fn check(packs: &JsValue) -> Result<Checked> {
    let packs = packs.dyn_ref::<Array>().ok_or_else(|| refusal("packs", "give an array"))?;
    let inputs = packs.iter().map(|pack| pack_input(&pack)).collect::<Result<_>>()?;
    Ok(cif_dsl::check(inputs, &mut |wanted| Ok(shipped(wanted.name).ok().map(Into::into))))
}

fn shipped(name: &str) -> Result<Sources> {
    let files = cif_content::files(name).ok_or_else(|| {
        let names = cif_content::names().collect::<Vec<_>>().join("`, `");
        JsError::new(&format!("no shipped pack is called `{name}`; there are `{names}`"))
    })?;
    Ok(Sources::new(name, files))
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a name, a Uint8Array or sources")]
struct OneFile {
    name: String,
    #[serde(default)]
    dependencies: Vec<String>,
    source: String,
}

fn pack_input(pack: &JsValue) -> Result<Input> {
    let field = |name: &str| Reflect::get(pack, &name.into()).unwrap_or_default();
    if let Some(name) = pack.as_string() {
        Ok(shipped(&name)?.into())
    } else if let Some(bytes) = pack.dyn_ref::<Uint8Array>() {
        Ok(Pack::decode(&bytes.to_vec())?.into())
    } else if let Some(files) = Object::try_from(&field("files")) {
        let files = Object::entries(files).iter().map(file).collect::<Result<Vec<_>>>()?;
        Ok(Sources::new(field("location").as_string().unwrap_or_default(), files).into())
    } else {
        let OneFile { name, dependencies, source } = from_js("pack", pack)?;
        let dependencies: Vec<_> = dependencies.iter().map(String::as_str).collect();
        Ok(Sources::single(&name, &dependencies, &source).into())
    }
}

fn file(entry: JsValue) -> Result<(String, Vec<u8>)> {
    let entry = Array::from(&entry);
    let (path, content) = (entry.get(0).as_string().unwrap_or_default(), entry.get(1));
    let bytes = content.dyn_ref().map(Uint8Array::to_vec).or(content.as_string().map(Into::into));
    let bytes = bytes.ok_or_else(|| refusal(&path, "give a string or a Uint8Array"))?;
    Ok((path.replace('\\', "/"), bytes))
}
