//! The page's WebSockets, which `web/page/socket.js` holds.

use angry_balls_online::{Heard, Socket};
use wasm_bindgen::prelude::*;

#[wasm_bindgen(raw_module = "./socket.js")]
extern "C" {
    fn open_socket(address: &str) -> u32;
    fn send_text(socket: u32, text: &str);
    fn next_text(socket: u32) -> Option<String>;
    fn close_code(socket: u32) -> Option<u16>;
    fn close_reason(socket: u32) -> String;
    fn drop_socket(socket: u32);
}

struct Handle(u32);

pub fn dial(address: &str) -> Box<dyn Socket> {
    Box::new(Handle(open_socket(address)))
}

impl Socket for Handle {
    fn send(&mut self, text: String) {
        send_text(self.0, &text);
    }

    fn receive(&mut self) -> Option<Heard> {
        let ending =
            || Some(Heard::Closed { code: close_code(self.0)?, reason: close_reason(self.0) });
        next_text(self.0).map(Heard::Text).or_else(ending)
    }
}

impl Drop for Handle {
    fn drop(&mut self) {
        drop_socket(self.0);
    }
}
