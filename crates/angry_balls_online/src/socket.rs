//! A WebSocket that never blocks. A browser brings its own.

/// Starts to open a socket at an address.
pub type Dial = fn(&str) -> Box<dyn Socket>;

/// One connection, which closes when it is dropped.
pub trait Socket: Send + Sync {
    /// What is sent before the connection is open waits for that.
    fn send(&mut self, text: String);
    /// The next thing that has come, if any.
    fn receive(&mut self) -> Option<Heard>;
}

/// What comes from a [`Socket`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Heard {
    /// A message.
    Text(String),
    /// The connection has ended, or could not be made.
    Closed {
        /// The WebSocket's close code, or 0.
        code: u16,
        /// It may be empty.
        reason: String,
    },
}

#[cfg(not(target_family = "wasm"))]
pub use desktop::dial;

#[cfg(not(target_family = "wasm"))]
mod desktop {
    use super::{Heard, Socket};
    use futures_util::{SinkExt, StreamExt};
    use std::{error::Error, thread};
    use tokio::{runtime, sync::mpsc};
    use tokio_tungstenite::{
        connect_async_with_config,
        tungstenite::{Message, protocol::WebSocketConfig},
    };

    /// A server cannot make the program hold more messages than this, or longer ones, in bytes.
    const BACKLOG: usize = 256;
    const LONGEST_REPORT: usize = 1 << 17;

    struct Channels {
        outgoing: mpsc::UnboundedSender<String>,
        incoming: mpsc::Receiver<Heard>,
    }

    impl Socket for Channels {
        fn send(&mut self, text: String) {
            let _ = self.outgoing.send(text);
        }

        fn receive(&mut self) -> Option<Heard> {
            self.incoming.try_recv().ok()
        }
    }

    /// Opens a `ws` or `wss` address on a thread of its own. It trusts the system's certificates.
    pub fn dial(address: &str) -> Box<dyn Socket> {
        let (outgoing, requests) = mpsc::unbounded_channel();
        let (reports, incoming) = mpsc::channel(BACKLOG);
        let address = address.to_owned();
        thread::spawn(move || {
            let runtime = runtime::Builder::new_current_thread().enable_all().build();
            let ending = runtime.map_err(Into::into).and_then(|runtime| {
                runtime.block_on(async {
                    tokio::select! {
                        ending = converse(&address, requests, &reports) => ending,
                        () = reports.closed() => Err("it was dropped".into()),
                    }
                })
            });
            let failure =
                |error: Box<dyn Error>| Heard::Closed { code: 0, reason: error.to_string() };
            let _ = reports.blocking_send(ending.unwrap_or_else(failure));
        });
        Box::new(Channels { outgoing, incoming })
    }

    async fn converse(
        address: &str,
        mut requests: mpsc::UnboundedReceiver<String>,
        reports: &mpsc::Sender<Heard>,
    ) -> Result<Heard, Box<dyn Error>> {
        let most = Some(LONGEST_REPORT);
        let config = WebSocketConfig::default().max_message_size(most).max_frame_size(most);
        let (mut stream, _) = connect_async_with_config(address, Some(config), true).await?;
        loop {
            tokio::select! {
                // A server's last words come before the failure to send to it.
                biased;
                message = stream.next() => match message.ok_or("the connection was closed")?? {
                    Message::Text(text) => reports.send(Heard::Text(text.to_string())).await?,
                    Message::Close(Some(frame)) => {
                        let reason = frame.reason.to_string();
                        return Ok(Heard::Closed { code: frame.code.into(), reason });
                    }
                    _ => {}
                },
                Some(text) = requests.recv() => stream.send(Message::text(text)).await?,
            }
        }
    }
}
