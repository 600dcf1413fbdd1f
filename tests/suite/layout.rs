//! Holds the source to the listings in `docs/architecture.md`: each folder uses only those above it.

use proc_macro2::{Delimiter, TokenStream, TokenTree};
use std::{fs, path::Path};

/// A folder, and the modules in it from the lowest layer to the highest.
struct Listing {
    folder: &'static str,
    modules: Vec<&'static str>,
}

/// Each is a block whose first line is a path, and whose other lines start with names.
fn listings() -> Vec<Listing> {
    let blocks = include_str!("../../docs/architecture.md").split("```text\n").skip(1);
    let listing = |block: &'static str| {
        let (folder, rest) = block.split_once("```")?.0.split_once('\n')?;
        let names = rest.lines().flat_map(str::split_whitespace);
        let modules = names.filter_map(|name| name.strip_suffix('/').or(name.strip_suffix(".rs")));
        folder.contains("/src").then(|| Listing { folder, modules: modules.collect() })
    };
    blocks.filter_map(listing).collect()
}

/// Adds every path from the crate's root that the code of `module` names, outside its inline tests.
fn add_paths(code: TokenStream, module: &[String], paths: &mut Vec<Vec<String>>) {
    let tokens: Vec<_> = code.into_iter().collect();
    let mut rest = &tokens[..];
    while let [first, after @ ..] = rest {
        rest = match (first, after) {
            (TokenTree::Ident(word), [_, TokenTree::Group(_), after @ ..]) if word == "mod" => {
                after
            }
            (TokenTree::Ident(word), [TokenTree::Punct(colon), ..])
                if (word == "crate" || word == "super") && colon.as_char() == ':' =>
            {
                follow_path(rest, module.to_vec(), paths)
            }
            (TokenTree::Group(group), _) => {
                add_paths(group.stream(), module, paths);
                after
            }
            _ => after,
        };
    }
}

/// Adds the path that `tokens` start with, or each branch of it. Returns what comes after it.
fn follow_path<'a>(
    tokens: &'a [TokenTree],
    mut path: Vec<String>,
    paths: &mut Vec<Vec<String>>,
) -> &'a [TokenTree] {
    let is =
        |token: &TokenTree, sign| matches!(token, TokenTree::Punct(it) if it.as_char() == sign);
    let [first, after @ ..] = tokens else { return tokens };
    match first {
        TokenTree::Group(group) if group.delimiter() == Delimiter::Brace => {
            let inside: Vec<_> = group.stream().into_iter().collect();
            for branch in inside.split(|token| is(token, ',')) {
                follow_path(branch, path.clone(), paths);
            }
            return after;
        }
        TokenTree::Ident(word) if word == "crate" => path.clear(),
        TokenTree::Ident(word) if word == "super" => _ = path.pop(),
        word => path.push(word.to_string()),
    }
    if let [colon, _, after @ ..] = after
        && is(colon, ':')
    {
        return follow_path(after, path, paths);
    }
    // An exported macro is always at the crate's root.
    if !after.first().is_some_and(|next| is(next, '!')) {
        paths.push(path);
    }
    after
}

/// The paths that a file or a folder names. Tests may use anything, and are left out.
fn paths_in(place: &Path, module: &[String]) -> Vec<Vec<String>> {
    let mut paths = Vec::new();
    if place.is_dir() {
        for (name, child) in children(place) {
            let inner = if name == "mod" { module.to_vec() } else { [module, &[name]].concat() };
            paths.extend(paths_in(&child, &inner));
        }
    } else {
        add_paths(fs::read_to_string(place).unwrap().parse().unwrap(), module, &mut paths);
    }
    paths
}

fn children(folder: &Path) -> Vec<(String, std::path::PathBuf)> {
    let places = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    places
        .filter(|place| place.extension().is_none_or(|extension| extension == "rs"))
        .map(|place| (place.file_stem().unwrap().to_str().unwrap().to_owned(), place))
        .filter(|(name, _)| name != "tests")
        .collect()
}

impl Listing {
    fn breaches(&self) -> Vec<String> {
        let (_, inner) = self.folder.split_once("/src").unwrap();
        let parent: Vec<_> = inner.split('/').skip(1).map(str::to_owned).collect();
        let rank = |name: &str| self.modules.iter().position(|&listed| listed == name);
        let mut found = children(Path::new(self.folder));
        found.retain(|(name, _)| !["lib", "main", "mod"].contains(&name.as_str()));
        assert_eq!(found.len(), self.modules.len(), "{} is not as it is listed", self.folder);

        let mut breaches = Vec::new();
        for (name, place) in found {
            let own = rank(&name).unwrap_or_else(|| panic!("{place:?} is not listed"));
            for path in paths_in(&place, &[&parent[..], &[name]].concat()) {
                let Some([sibling, ..]) = path.strip_prefix(&parent[..]) else { continue };
                // A name that the crate's root exports could come from any folder.
                if rank(sibling).map_or(parent.is_empty(), |other| other > own) {
                    breaches.push(format!("{} uses crate::{}", place.display(), path.join("::")));
                }
            }
        }
        breaches
    }
}

#[test]
fn each_folder_uses_only_those_that_are_listed_above_it() {
    let listings = listings();
    assert_eq!(listings.len(), 6);
    let breaches: Vec<_> = listings.iter().flat_map(Listing::breaches).collect();
    assert!(breaches.is_empty(), "{}", breaches.join("\n"));
}

#[test]
fn a_listing_in_the_wrong_order_is_breached() {
    for mut listing in listings() {
        listing.modules.reverse();
        assert!(!listing.breaches().is_empty(), "{}", listing.folder);
    }
}
