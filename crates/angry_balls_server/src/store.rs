//! The rooms on disk, in SQLite. One thread does all the work, and commits whatever is waiting together,
//! so that a thousand rooms share each wait for the disk.

use crate::{limits::UNJOINED_DAYS, options::Options, room::Room};
use angry_balls_online::{
    RoomId,
    protocol::{decode, encode},
};
use physics_toy_files::{cause, make_private_folder, version_index};
use rusqlite::{Connection, ErrorCode, OptionalExtension, params};
use std::{path::Path, sync::mpsc, thread, time::Duration};
use tokio::sync::oneshot;

/// It is SQLite's `user_version`. To change the table or a room's text, raise it and migrate in `prepare`.
const VERSION: usize = 1;

/// SQLite's `application_id`: "ABal".
const APPLICATION: i64 = 0x4142_616c;

const DAY: i64 = 24 * 60 * 60;

/// How often rooms that have expired are deleted from an idle server.
const SWEEP_INTERVAL: Duration = Duration::from_secs(3600);

const SCHEMA: &str = "
    CREATE TABLE rooms (id TEXT PRIMARY KEY, expires INTEGER NOT NULL, room TEXT NOT NULL) STRICT;
    CREATE INDEX expiry ON rooms (expires);";

/// It does its work in a transaction, and returns what to call with the outcome of the commit.
type Job = Box<dyn FnOnce(&Connection) -> Answer + Send>;
type Answer = Box<dyn FnOnce(Result<(), String>)>;

pub struct Store {
    jobs: mpsc::Sender<Job>,
    keep_days: u16,
    pub max_rooms: u32,
}

impl Store {
    pub fn open(folder: &Path, options: &Options) -> Result<Self, String> {
        let path = folder.join("rooms.sqlite");
        // Chat is private.
        let database = make_private_folder(folder)
            .map_err(|error| cause(&error))
            .and_then(|()| prepare(&path))
            .map_err(|problem| format!("cannot keep games in {}: {problem}", path.display()))?;
        let (jobs, queue) = mpsc::channel();
        thread::spawn(move || work(&database, &queue));
        Ok(Self { jobs, keep_days: options.keep_days, max_rooms: options.max_rooms })
    }

    pub async fn load(&self, id: &RoomId) -> Result<Option<Room>, String> {
        let id = id.clone();
        let select = "SELECT room FROM rooms WHERE id = ?1";
        let text: Option<String> = self
            .run(move |database| {
                database.query_one(select, [id.as_str()], |row| row.get(0)).optional()
            })
            .await?;
        text.as_deref().map(decode).transpose()
    }

    /// It returns once the room is on the disk. It gives `false` if the room is new and there are too many.
    pub async fn save(&self, id: &RoomId, room: &Room) -> Result<bool, String> {
        let (id, text, most) = (id.clone(), encode(room)?, self.max_rooms);
        let days = if room.is_full() { self.keep_days } else { self.keep_days.min(UNJOINED_DAYS) };
        let seconds = i64::from(days) * DAY;
        self.run(move |database| {
            let update = "UPDATE rooms SET expires = unixepoch() + ?2, room = ?3 WHERE id = ?1";
            let insert = "INSERT INTO rooms SELECT ?1, unixepoch() + ?2, ?3
                WHERE (SELECT count(*) FROM rooms) < ?4";
            Ok(database.execute(update, params![id.as_str(), seconds, text])? == 1
                || database.execute(insert, params![id.as_str(), seconds, text, most])? == 1)
        })
        .await
    }

    async fn run<T: Send + 'static>(
        &self,
        query: impl FnOnce(&Connection) -> rusqlite::Result<T> + Send + 'static,
    ) -> Result<T, String> {
        let (answer, outcome) = oneshot::channel();
        let _ = self.jobs.send(Box::new(move |database| {
            let result = query(database).map_err(|error| error.to_string());
            Box::new(move |commit| _ = answer.send(commit.and(result)))
        }));
        outcome.await.map_err(|_| "the database could not begin its work".to_owned())?
    }
}

fn prepare(path: &Path) -> Result<Connection, String> {
    let explain = |error: rusqlite::Error| match error.sqlite_error_code() {
        Some(ErrorCode::DatabaseBusy) => {
            "another server is using it. Give each its own --data".into()
        }
        _ => error.to_string(),
    };
    let database = Connection::open(path).map_err(explain)?;
    // Two servers on one file would each referee their own copy of a room.
    database.busy_timeout(Duration::from_millis(500)).map_err(explain)?;
    database.execute_batch("PRAGMA locking_mode = EXCLUSIVE; BEGIN EXCLUSIVE").map_err(explain)?;
    let number = |query| database.query_one(query, [], |row| row.get::<_, i64>(0)).map_err(explain);
    if number("SELECT count(*) FROM sqlite_schema")? == 0 {
        let marks =
            format!("PRAGMA application_id = {APPLICATION}; PRAGMA user_version = {VERSION}");
        database.execute_batch(&format!("{SCHEMA} {marks}")).map_err(explain)?;
    }
    if number("PRAGMA application_id")? != APPLICATION {
        return Err("it is another program's database".into());
    }
    version_index(Some(number("PRAGMA user_version")?.unsigned_abs()), VERSION)
        .map_err(|problem| format!("it {problem}"))?;
    // With FULL, a commit outlasts a power cut too.
    let settings =
        "COMMIT; PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA secure_delete = ON";
    database.execute_batch(settings).map_err(explain)?;
    Ok(database)
}

fn work(database: &Connection, queue: &mpsc::Receiver<Job>) {
    let run = |statements| database.execute_batch(statements).map_err(|error| error.to_string());
    let mut first = None;
    loop {
        let jobs = Vec::from_iter(first.into_iter().chain(queue.try_iter()));
        // It commits by itself, so that on a full disk the rooms can still be read.
        let _ = run("DELETE FROM rooms WHERE expires <= unixepoch()");
        if run("BEGIN").is_ok() {
            // Some errors end the transaction, and a job must not then commit by itself.
            let in_transaction = jobs.into_iter().take_while(|_| !database.is_autocommit());
            let answers: Vec<Answer> = in_transaction.map(|job: Job| job(database)).collect();
            let commit = run("COMMIT");
            answers.into_iter().for_each(|answer| answer(commit.clone()));
        }
        if !database.is_autocommit() {
            let _ = run("ROLLBACK");
        }
        first = match queue.recv_timeout(SWEEP_INTERVAL) {
            Err(mpsc::RecvTimeoutError::Disconnected) => return,
            job => job.ok(),
        };
    }
}
