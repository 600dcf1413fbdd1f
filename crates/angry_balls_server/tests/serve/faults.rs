//! Whole games, while the server dies and the network fails.

use crate::harness::*;
use rand::{RngExt, SeedableRng, rngs::Xoshiro256PlusPlus};
use std::{
    io::{Read, Write},
    net::{Shutdown, SocketAddr, TcpListener, TcpStream},
    sync::{
        Arc, Mutex,
        atomic::{AtomicBool, AtomicU32, Ordering::Relaxed},
    },
    thread,
};

/// Passes bytes on to a server, which may change. Each piece may meet a fault.
struct Relay {
    address: SocketAddr,
    upstream: Mutex<Option<SocketAddr>>,
    is_faulty: AtomicBool,
    /// How many connections it has cut, left hanging, and delayed.
    faults: [AtomicU32; 3],
}

impl Relay {
    fn to(server: &Process) -> Arc<Self> {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let relay = Arc::new(Self {
            address: listener.local_addr().unwrap(),
            upstream: Mutex::new(Some(server.address)),
            is_faulty: false.into(),
            faults: Default::default(),
        });
        let shared = relay.clone();
        thread::spawn(move || {
            for (seed, client) in (0..).zip(listener.incoming().flatten()) {
                let upstream = shared.upstream.lock().unwrap();
                let Some(Ok(server)) = upstream.map(TcpStream::connect) else { continue };
                for (way, (from, to)) in (0..).zip([(&client, &server), (&server, &client)]) {
                    let (relay, from, to) =
                        (shared.clone(), from.try_clone().unwrap(), to.try_clone().unwrap());
                    thread::spawn(move || relay.carry(from, to, 2 * seed + way));
                }
            }
        });
        relay
    }

    fn carry(&self, mut from: TcpStream, mut to: TcpStream, seed: u64) {
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(seed);
        let mut piece = [0; 4096];
        to.set_nodelay(true).unwrap();
        while let Ok(length @ 1..) = from.read(&mut piece) {
            let fault = match rng.random_range(0..100) {
                _ if !self.is_faulty.load(Relaxed) => None,
                0..5 => Some(0),
                5..6 => Some(1),
                6..30 => Some(2),
                _ => None,
            };
            fault.map(|fault: usize| self.faults[fault].fetch_add(1, Relaxed));
            match fault {
                Some(0) => {
                    let _ = to.write_all(&piece[..rng.random_range(0..=length)]);
                    break;
                }
                // The other end is never told, as when a phone goes to sleep.
                Some(1) => return drop(std::io::copy(&mut from, &mut std::io::sink())),
                Some(_) => thread::sleep(Duration::from_millis(rng.random_range(0..80))),
                None => {}
            }
            let _ = to.write_all(&piece[..length]);
        }
        let _ = (from.shutdown(Shutdown::Both), to.shutdown(Shutdown::Both));
    }
}

fn parties(relay: &Relay) -> [Party; 3] {
    [(0, Kind::EightBall), (1, Kind::NineBall), (2, Kind::NineBall)].map(|(number, kind)| {
        let terms = Terms { kind, race_to: 2, ..Terms::default() };
        let mut party = Party::seated(invitation(relay.address, number), terms);
        party.haste = 20.0;
        party
    })
}

#[test]
fn a_server_that_is_killed_a_hundred_times_loses_and_doubles_no_move() {
    let (mut server, data) = serve(&[]);
    let relay = Relay::to(&server);
    let (moves, is_over) = (&AtomicU32::new(0), &AtomicBool::new(false));
    thread::scope(|scope| {
        let players = parties(&relay).map(|mut party| {
            scope.spawn(move || {
                while !is_over.load(Relaxed) || party.games_ended() == 0 {
                    party.play_to(party.room(0).moves + 1);
                    moves.fetch_add(1, Relaxed);
                }
                party.audit();
            })
        });
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
        for _ in 0..100 {
            // Play has to go on each time, so the next moves are on their way when the server dies.
            let before = moves.load(Relaxed);
            while moves.load(Relaxed) == before
                && !players.iter().any(|player| player.is_finished())
            {
                thread::sleep(Duration::from_millis(1));
            }
            thread::sleep(Duration::from_micros(rng.random_range(0..30_000)));
            *relay.upstream.lock().unwrap() = None;
            drop(server);
            server = Process::start(data.path(), &[]);
            *relay.upstream.lock().unwrap() = Some(server.address);
        }
        is_over.store(true, Relaxed);
        players.into_iter().for_each(|player| player.join().unwrap());
    });
}

#[test]
fn connections_that_are_cut_or_delayed_lose_and_double_no_move_and_no_chat() {
    let (server, _data) = serve(&[]);
    let relay = Relay::to(&server);
    let parties = parties(&relay);
    relay.is_faulty.store(true, Relaxed);
    thread::scope(|scope| {
        for mut party in parties {
            scope.spawn(move || {
                for id in 0..20 {
                    party.clients[0].say(&id.to_string(), id);
                    party.play_to(party.room(0).moves + 1);
                }
                party.play_games(2);
                party.audit();
                party.until(|party| party.room(1).chat.len() >= 20);
                assert!(party.room(1).chat.iter().map(|line| line.id).eq(0..20));
            });
        }
    });
    assert!(relay.faults.iter().all(|count| count.load(Relaxed) > 0), "{:?}", relay.faults);
}
