//! The page of `shaderfx test`: each picture that fails, before and after.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;

use crate::base::text::{count, markup};
use crate::report::Report;

/// A preset's pictures as PNG files, each with its caption.
pub struct Sheet {
    /// Its position in the report.
    pub preset: usize,
    pub pictures: Vec<(&'static str, Vec<u8>)>,
}

pub fn render(report: &Report, sheets: &[Sheet]) -> String {
    let mut sections = Vec::new();
    for (position, preset) in report.presets.iter().enumerate() {
        let errors = preset.dialects.values().flat_map(|result| &result.diagnostics).filter(|own| own.is_error());
        let errors: String = errors.map(|error| format!("<p>{}</p>", markup(&error.to_string()))).collect();
        if errors.is_empty() {
            continue;
        }
        let pictures = sheets.iter().filter(|sheet| sheet.preset == position).flat_map(|sheet| &sheet.pictures);
        let figures: String = pictures.map(|(caption, png)| figure(caption, png)).collect();
        let path = markup(&preset.path);
        sections.push(format!(
            "<section class=group><h2>{path}</h2>{errors}<div class=figures>{figures}</div></section>\n"
        ));
    }
    let totals = format!("{} of {} failed", sections.len(), count(report.presets.len(), "preset"));
    let head = [include_str!("pictures.html"), "<style>\n", include_str!("page.css"), "</style>\n"].concat();
    format!("{head}<p id=totals>{totals}</p>\n{}", sections.concat())
}

fn figure(caption: &str, png: &[u8]) -> String {
    let data = STANDARD.encode(png);
    format!("<figure><figcaption>{caption}</figcaption><img alt=\"\" src=\"data:image/png;base64,{data}\"></figure>")
}
