//! Accepts connections, and sends each request to the site or to a room.

use crate::{
    connection::Connection,
    limits::{DOWNLOADS, Dismissal, LONGEST_HEAD, PATIENCE},
    lobby::Lobby,
    log,
    options::Options,
    site::Site,
    store::Store,
    table::Services,
};
use angry_balls_online::{
    RoomId,
    protocol::{LONGEST_REQUEST, VERSION},
};
use angry_balls_pool::{Simulator, Table};
use axum::{
    Router,
    extract::{Path, Query, Request, State, WebSocketUpgrade},
    response::Response,
    routing::get,
};
use hyper::server::conn::http1;
use hyper_util::{
    rt::{TokioIo, TokioTimer},
    service::TowerToHyperService,
};
use physics_toy_files::cause;
use serde::Deserialize;
use std::{io::Write, net::SocketAddr, num::NonZero, sync::Arc, thread, time::Duration};
use tokio::{
    net::{TcpListener, TcpStream},
    runtime::Runtime,
    sync::Semaphore,
};
use tokio_io_timeout::TimeoutStream;

const BUSY: &[u8] =
    b"HTTP/1.1 503 Service Unavailable\r\nConnection: close\r\nContent-Length: 0\r\n\r\n";

/// A server that has its address and its database, and is yet to answer.
pub struct Server {
    listener: TcpListener,
    address: SocketAddr,
    shared: Arc<Shared>,
    runtime: Runtime,
}

struct Shared {
    site: Site,
    lobby: Lobby,
    sockets: Semaphore,
    max_connections: u32,
}

impl Server {
    /// It fails, with a phrase for its operator, if the site, the data or the address cannot be had.
    pub fn bind(options: &Options) -> Result<Self, String> {
        let site = Site::at(options.site.as_deref())?;
        let usual = || dirs::data_dir().unwrap_or_default().join("angry-balls").join("server");
        let data = options.data.clone().unwrap_or_else(usual);
        if site.holds(&data) {
            return Err(format!(
                "cannot keep games in {}: it is inside the site, which anyone may read",
                data.display()
            ));
        }
        let cannot_listen =
            |error| format!("cannot listen on {}: {}", options.listen, cause(&error));
        let runtime = Runtime::new().map_err(cannot_listen)?;
        let listener =
            runtime.block_on(TcpListener::bind(options.listen)).map_err(cannot_listen)?;
        let address = listener.local_addr().map_err(cannot_listen)?;
        let store = Store::open(&data, options)?;
        // Each download has a socket and a file. Many systems allow only 1,024 of those until asked.
        let _ = rlimit::increase_nofile_limit(
            u64::from(options.max_connections) + 3 * DOWNLOADS as u64,
        );
        Table::ALL.into_iter().for_each(|table| _ = Simulator::shared(table));
        let simulators = Semaphore::new(thread::available_parallelism().map_or(1, NonZero::get));
        let shared = Shared {
            site,
            lobby: Lobby::new(Services { store, simulators }),
            sockets: Semaphore::new(options.max_connections as usize),
            max_connections: options.max_connections,
        };
        Ok(Self { listener, address, shared: Arc::new(shared), runtime })
    }

    /// With the port that was picked.
    pub fn address(&self) -> SocketAddr {
        self.address
    }

    /// Whether it has files for a browser.
    pub fn has_site(&self) -> bool {
        self.shared.site.exists()
    }

    /// Answers for as long as the process lasts.
    pub fn run(self) -> ! {
        let router = Router::new()
            .route("/health", get("ok\n"))
            .route("/rooms/{id}", get(enter_room))
            .route("/{*path}", get(fetch_file))
            .route(
                "/",
                get(|shared, request| fetch_file(shared, Path("index.html".into()), request)),
            )
            .with_state(self.shared);
        let downloads = Arc::new(Semaphore::new(DOWNLOADS));
        self.runtime.block_on(async {
            loop {
                match (self.listener.accept().await, downloads.clone().try_acquire_owned()) {
                    (Ok((stream, _)), Ok(permit)) => {
                        let answering = answer(stream, router.clone());
                        tokio::spawn(async move { (answering.await, permit).0 });
                    }
                    (Ok((stream, _)), Err(_)) => {
                        _ = stream.into_std().and_then(|mut stream| stream.write(BUSY))
                    }
                    (Err(error), _) => {
                        log::warn(format!("cannot accept a connection: {}", cause(&error)));
                        tokio::time::sleep(Duration::from_millis(100)).await;
                    }
                }
            }
        })
    }
}

/// It returns when the connection ends or becomes a WebSocket. axum's own loop would wait for ever on a
/// client that sends nothing, or reads nothing.
async fn answer(stream: TcpStream, router: Router) {
    let _ = stream.set_nodelay(true);
    let mut stream = TimeoutStream::new(stream);
    stream.set_write_timeout(Some(PATIENCE));
    let _ = http1::Builder::new()
        .timer(TokioTimer::new())
        .header_read_timeout(PATIENCE)
        .max_buf_size(LONGEST_HEAD)
        .serve_connection(TokioIo::new(Box::pin(stream)), TowerToHyperService::new(router))
        .with_upgrades()
        .await;
}

async fn fetch_file(
    State(shared): State<Arc<Shared>>,
    Path(path): Path<String>,
    request: Request,
) -> Response {
    shared.site.answer(&path, request).await
}

#[derive(Deserialize)]
struct Greeting {
    #[serde(default)]
    protocol: u32,
}

/// A browser shows a page nothing of a refused upgrade, so every refusal is a close frame.
async fn enter_room(
    State(shared): State<Arc<Shared>>,
    Path(id): Path<String>,
    Query(Greeting { protocol }): Query<Greeting>,
    upgrade: WebSocketUpgrade,
) -> Response {
    // The usual buffers would take 256 KiB for each connection.
    let upgrade = upgrade
        .max_message_size(LONGEST_REQUEST)
        .max_frame_size(LONGEST_REQUEST)
        .read_buffer_size(LONGEST_REQUEST)
        .write_buffer_size(0);
    upgrade.on_upgrade(move |socket| async move {
        let connection = Connection::new(socket);
        let versions =
            format!("This game speaks version {protocol}, and the server version {VERSION}.");
        let dismissal = match (RoomId::parse(&id), shared.sockets.try_acquire()) {
            _ if protocol < VERSION => {
                Dismissal::for_good(versions + " Reload the page, or update the program.")
            }
            _ if protocol > VERSION => {
                Dismissal::for_good(versions + " The server needs an update.")
            }
            (None, _) => Dismissal::for_good("That is not the name of a room."),
            (_, Err(_)) => Dismissal::for_now(format!(
                "The server is full: its limit is {} connections.",
                shared.max_connections
            )),
            (Some(id), Ok(_permit)) => return connection.attend(&shared.lobby, id).await,
        };
        connection.dismiss(dismissal).await;
    })
}
