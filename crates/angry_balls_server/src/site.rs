//! The game's files, for a browser.

use axum::{
    body::Body,
    extract::Request,
    http::{HeaderValue, StatusCode, header},
    response::{IntoResponse, Response},
};
use physics_toy_files::cause;
use std::path::{Component, Path, PathBuf};
use tower_http::services::ServeFile;

const NO_SITE: &str = "This server of Angry Balls has no site. To play, paste your link into \
    Play a friend in the desktop program.\n";

pub struct Site {
    /// With every link resolved.
    root: Option<PathBuf>,
}

impl Site {
    /// A folder that was named must be a site. The usual one may be missing.
    pub fn at(named: Option<&Path>) -> Result<Self, String> {
        let find = |folder: &Path| {
            let root = folder.canonicalize().map_err(|error| cause(&error))?;
            let is_site = root.join("index.html").is_file();
            is_site.then_some(root).ok_or("it has no index.html; web/build makes a site".to_owned())
        };
        let root = match named {
            Some(folder) => Some(
                find(folder)
                    .map_err(|problem| format!("cannot serve {}: {problem}", folder.display()))?,
            ),
            None => find("web/site".as_ref()).ok(),
        };
        Ok(Self { root })
    }

    pub fn exists(&self) -> bool {
        self.root.is_some()
    }

    /// Whether a folder is in the site, or would be once it was made.
    pub fn holds(&self, folder: &Path) -> bool {
        let folder = std::path::absolute(folder).unwrap_or_default();
        let made = folder.ancestors().find_map(|part| part.canonicalize().ok());
        made.zip(self.root.as_ref()).is_some_and(|(made, root)| made.starts_with(root))
    }

    /// `path` has been decoded. Nothing hidden is served, and nothing that a link leads out to.
    pub async fn answer(&self, path: &str, request: Request) -> Response {
        let Some(root) = &self.root else {
            return (StatusCode::NOT_FOUND, NO_SITE).into_response();
        };
        let is_plain = |part| matches!(part, Component::Normal(name) if !name.to_string_lossy().starts_with('.'));
        let file = match Path::new(path).components().all(is_plain) {
            true => tokio::fs::canonicalize(root.join(path)).await.ok(),
            false => None,
        };
        let served = match file.filter(|file| file.starts_with(root) && file.is_file()) {
            Some(file) => ServeFile::new(file).try_call(request).await.ok(),
            None => None,
        };
        let Some(mut response) = served.map(|response| response.map(Body::new)) else {
            return (StatusCode::NOT_FOUND, "The site has no such file.\n").into_response();
        };
        // A browser asks each time whether its copy is still good, so a reload brings a new release.
        response.headers_mut().insert(header::CACHE_CONTROL, HeaderValue::from_static("no-cache"));
        response
    }
}
