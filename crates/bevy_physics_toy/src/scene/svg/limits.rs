//! Refuses the drawings that usvg would take too long over.

use bevy::platform::collections::HashMap;
use svgtypes::NumberListParser;
use usvg::roxmltree::{Document, Node};

/// How deep elements may be nested. Each level takes room on the stack.
pub(super) const MAX_DEPTH: u32 = 256;

/// usvg cuts an arc into more pieces the larger it is, which for a vast one takes hours.
const LARGEST_NUMBER: f64 = 1e12;

/// The attributes that the size of an arc can come from.
const LENGTHS: [&str; 8] = ["d", "r", "rx", "ry", "width", "height", "viewBox", "font-size"];

/// usvg tries every CSS rule on every element, so their product is limited.
const MAX_RULE_TRIES: usize = 25_000_000;

/// It also reads the style sheet again from its start for each rule.
const MAX_RULES: usize = 5000;

pub(super) fn check(xml: &Document) -> Result<(), String> {
    check_lengths(xml)?;
    check_styles(xml)
}

/// The number of elements is usvg's own limit.
pub(super) fn too_many_elements() -> String {
    format!("it is past the limit of 1000000 elements with their copies, nested {MAX_DEPTH} deep")
}

fn check_lengths(xml: &Document) -> Result<(), String> {
    let attributes = xml.descendants().flat_map(|node| node.attributes());
    for length in attributes.filter(|attribute| LENGTHS.contains(&attribute.name())) {
        let is_command_or_unit = |letter: char| letter.is_alphabetic() && !"eE".contains(letter);
        let runs = length.value().split(is_command_or_unit);
        let mut numbers = runs.flat_map(|run| NumberListParser::from(run).map_while(Result::ok));
        if let Some(number) = numbers.find(|number| number.abs() > LARGEST_NUMBER) {
            let line = xml.text_pos_at(length.range().start).row;
            let name = length.name();
            return Err(format!(
                "line {line}: `{name}` has {number:e}, past the limit of {LARGEST_NUMBER:e}"
            ));
        }
    }
    Ok(())
}

fn check_styles(xml: &Document) -> Result<(), String> {
    let sheets = xml.descendants().filter(|node| node.tag_name().name() == "style");
    let texts = sheets.flat_map(|sheet| sheet.children()).filter_map(|node| node.text());
    let rules: usize = texts.map(count_rules).sum();
    if rules > MAX_RULES || (rules > 0 && has_more_elements(xml, MAX_RULE_TRIES / rules)) {
        return Err(format!(
            "it has {rules} CSS rules, past the limit of {MAX_RULES} rules, or of {MAX_RULE_TRIES} \
             for rules times elements. Export it with presentation attributes or inline styles"
        ));
    }
    Ok(())
}

/// A rule counts once for each of its selectors.
fn count_rules(css: &str) -> usize {
    let selectors = css.split('}').filter_map(|rule| Some(rule.split_once('{')?.0));
    selectors.map(|list| list.split(',').count()).sum()
}

/// Counts the copy that each `use` makes too.
fn has_more_elements(xml: &Document, limit: usize) -> bool {
    let by_id: HashMap<_, _> =
        xml.descendants().filter_map(|node| Some((node.attribute("id")?, node))).collect();
    let original = |node: Node| {
        let link = node.attributes().find(|attribute| attribute.name() == "href")?;
        by_id.get(link.value().trim().strip_prefix('#')?).copied()
    };
    let mut waiting = vec![xml.root_element()];
    let mut count = 0;
    while let Some(element) = waiting.pop() {
        count += 1;
        if count + waiting.len() > limit {
            return true;
        }
        waiting.extend(element.children().filter(Node::is_element));
        if element.tag_name().name() == "use" {
            waiting.extend(original(element));
        }
    }
    false
}
