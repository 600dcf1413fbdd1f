//! A real server on loopback, with 1,000 rooms that each have a shot every 10 s.
//!
//! Usage: `cargo bench --profile dev --bench rooms [-- ROOMS [SECONDS]]`. The memory is read from Linux's /proc.

#[path = "../tests/serve/process.rs"]
mod process;

use angry_balls_online::{
    Invitation, Terms,
    protocol::{Report, Request, decode, encode},
};
use angry_balls_pool::{Decision, Game, Kind, Move, Shot};
use futures_util::{SinkExt, StreamExt};
use process::{Process, invitation, secret};
use rand::{RngExt, SeedableRng, rngs::Xoshiro256PlusPlus, seq::IndexedRandom};
use std::{env, fs, io::Write, path::Path, time::Duration};
use tokio::{
    sync::mpsc,
    task,
    time::{Instant, sleep_until},
};
use tokio_tungstenite::{
    connect_async_with_config,
    tungstenite::{Message, protocol::WebSocketConfig},
};

const KINDS: [Kind; 5] =
    [Kind::EightBall, Kind::NineBall, Kind::Snooker, Kind::SixReds, Kind::ThreeCushion];
const SHOT_INTERVAL: Duration = Duration::from_secs(10);

/// Before each shot, the stick moves for three seconds, and is reported as the game reports it.
const AIMS: u32 = 30;
const AIM_INTERVAL: Duration = Duration::from_millis(100);

/// A connection that answers pings by itself, and hands on welcomes and moves with the time that they came.
struct Player {
    requests: mpsc::UnboundedSender<Request>,
    reports: mpsc::UnboundedReceiver<(Instant, Report)>,
}

impl Player {
    async fn join(room: &Invitation, seat: usize, terms: Terms) -> (Self, Game) {
        let config = WebSocketConfig::default().read_buffer_size(4096);
        let (mut socket, _) =
            connect_async_with_config(room.socket_address(), Some(config), true).await.unwrap();
        let (requests, mut unsent) = mpsc::unbounded_channel();
        let (heard, reports) = mpsc::unbounded_channel();
        task::spawn(async move {
            loop {
                let request = tokio::select! {
                    request = unsent.recv() => match request {
                        Some(request) => request,
                        None => return,
                    },
                    message = socket.next() => match decode(message.unwrap().unwrap().to_text().unwrap()).unwrap() {
                        Report::Ping(number) => Request::Pong(number),
                        Report::Aimed { .. } | Report::Company(_) => continue,
                        report => {
                            let _ = heard.send((Instant::now(), report));
                            continue;
                        }
                    },
                };
                socket.send(Message::text(encode(&request).unwrap())).await.unwrap();
            }
        });
        let mut player = Self { requests, reports };
        player.send(Request::Hello {
            secret: secret(seat),
            name: String::new(),
            terms: Some(terms),
        });
        let Some((_, Report::Welcome(welcome))) = player.reports.recv().await else {
            panic!("no welcome")
        };
        (player, welcome.game)
    }

    fn send(&self, request: Request) {
        self.requests.send(request).unwrap();
    }
}

/// A break is as hard as the game's, and any other shot is roughly at a ball.
fn decide(game: &Game, rng: &mut Xoshiro256PlusPlus) -> Decision {
    let targets = game.targets();
    let target = if game.standing.is_break { targets.first() } else { targets.choose(rng) };
    let line = game.layout[*target.unwrap()].unwrap() - game.cue_ball();
    let speed = if game.standing.is_break { 9.0 } else { rng.random_range(1.0..6.0) };
    let shot = Shot { ball: game.cue(), speed, ..Shot::default() }
        .toward(line)
        .turned(rng.random_range(-1.0..1.0));
    game.by_hand(Decision::Shoot { cue_ball: game.cue_ball(), shot })
}

/// One shot, and how long its acknowledgement took.
struct Timed {
    before: Game,
    step: Move,
    time: Duration,
}

/// Shots keep to their timetable, and are timed from it, so a late answer cannot hide those behind it.
async fn play(room: Invitation, index: u16, start: Instant, shots: u32) -> Vec<Timed> {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(index.into());
    let kind = KINDS[usize::from(index) % KINDS.len()];
    let terms = Terms { kind, table: kind.tables()[0], ..Terms::default() };
    let start = start + SHOT_INTERVAL.mul_f64(rng.random());
    sleep_until(start).await;
    let (host, _) = Player::join(&room, 0, terms).await;
    let (guest, mut game) = Player::join(&room, 1, terms).await;
    let mut players = [host, guest];
    let mut timings = Vec::new();
    for number in 0..shots {
        let (turn, due) = (game.standing.turn, start + SHOT_INTERVAL * (number + 1));
        if game.standing.winner.is_some() {
            sleep_until(due).await;
            players.iter().for_each(|player| player.send(Request::Ready { number }));
        } else {
            let decision = decide(&game, &mut rng);
            for aim in (1..=AIMS).rev() {
                sleep_until(due - AIM_INTERVAL * aim).await;
                players[turn].send(Request::Aim { number, decision });
            }
            sleep_until(due).await;
            players[turn].send(Request::Play { number, decision });
        }
        let Some((came, Report::Moved { step, checksum, .. })) = players[turn].reports.recv().await
        else {
            panic!("a move was not acknowledged");
        };
        players[1 - turn].reports.recv().await.unwrap();
        timings.push(Timed { before: game.clone(), step, time: came - due });
        game = task::spawn_blocking(move || game.play(step).map(|_| game)).await.unwrap().unwrap();
        assert_eq!(game.checksum(), checksum);
    }
    sleep_until(start + SHOT_INTERVAL * (shots + 1)).await;
    timings
}

/// The least that any referee must do: play the move, and get the game onto the same disk.
fn time_alone(timed: &[Timed], folder: &Path) -> Vec<Duration> {
    let mut file = fs::File::create(folder.join("alone")).unwrap();
    let time = |Timed { before, step, .. }: &Timed| {
        let (mut game, start) = (before.clone(), Instant::now());
        game.play(*step).unwrap();
        file.write_all(encode(&game).unwrap().as_bytes()).and_then(|()| file.sync_data()).unwrap();
        start.elapsed()
    };
    timed.iter().map(time).collect()
}

/// The median, the 99th percentile and the slowest, in milliseconds.
fn spread(mut times: Vec<Duration>) -> [f64; 3] {
    times.sort();
    [0.5, 0.99, 1.0]
        .map(|share| times[(share * (times.len() - 1) as f64).ceil() as usize].as_secs_f64() * 1e3)
}

#[tokio::main(flavor = "current_thread")]
async fn main() {
    let mut numbers = env::args().filter_map(|word| word.parse::<u16>().ok());
    let (rooms, seconds) = (numbers.next().unwrap_or(1000), numbers.next().unwrap_or(100));
    rlimit::increase_nofile_limit(u64::MAX).unwrap();
    let data = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
    let server =
        Process::start(data.path(), &["--max-connections", &(2 * u32::from(rooms)).to_string()]);
    let (start, shots) = (Instant::now(), u32::from(seconds) / SHOT_INTERVAL.as_secs() as u32);
    let games = (0..rooms)
        .map(|index| task::spawn(play(invitation(server.address, index), index, start, shots)));
    let mut timed = Vec::new();
    for game in Vec::from_iter(games) {
        timed.extend(game.await.unwrap());
    }
    let status =
        fs::read_to_string(format!("/proc/{}/status", server.child.id())).unwrap_or_default();
    let peak = status.lines().find_map(|line| line.strip_prefix("VmHWM:")).unwrap_or("unknown");
    drop(server);

    let served = spread(timed.iter().map(|timed| timed.time).collect());
    let alone = spread(time_alone(&timed, data.path()));
    let ratios = std::array::from_fn(|index| served[index] / alone[index]);
    println!("{rooms} rooms, {} moves; the server's peak memory was {}", timed.len(), peak.trim());
    println!("{:<28} {:>8} {:>8} {:>8}", "", "median", "99%", "slowest");
    for (name, [median, most, slowest]) in
        [("answered, ms", served), ("played and stored alone, ms", alone), ("ratio", ratios)]
    {
        println!("{name:<28} {median:>8.1} {most:>8.1} {slowest:>8.1}");
    }
}
