//! Rows of text in aligned columns.

use super::text::plain;

/// `None` if there are no rows.
pub fn table(headings: &[&str], rows: impl Iterator<Item = Vec<String>>) -> Option<String> {
    let mut lines: Vec<Vec<String>> = vec![headings.iter().map(|&heading| heading.into()).collect()];
    lines.extend(rows.map(|row| row.iter().map(|cell| plain(cell)).collect()));
    let width = |column: usize| lines.iter().map(|line| line[column].chars().count()).max().unwrap_or(0);
    let widths: Vec<usize> = (0..headings.len()).map(width).collect();
    let pad = |line: &Vec<String>| {
        line.iter().zip(&widths).map(|(cell, width)| format!("{cell:width$}  ")).collect::<String>()
    };
    (lines.len() > 1).then(|| lines.iter().map(|line| pad(line).trim_end().to_owned() + "\n").collect())
}
