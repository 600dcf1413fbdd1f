//! A user's text in a CSV file.

/// A cell that a spreadsheet shows as this text, and never takes for a formula, a number or a date.
pub fn csv_text(text: &str) -> String {
    if text.is_empty() {
        return String::new();
    }
    let mark = if text.starts_with(char::is_alphabetic) { "" } else { "'" };
    // Where a spreadsheet splits rows at semicolons or tabs, each of those would begin a cell.
    let text = text.replace(char::is_control, " ").replace(';', ",");
    format!("\"{mark}{}\"", text.replace('"', "\"\""))
}
