//! Two servers behind nginx, set up as the manual says.

use crate::harness::*;
use std::{
    env, fs,
    net::{TcpListener, TcpStream},
    process::{Child, Command},
    thread,
};

struct Nginx(Child);

impl Drop for Nginx {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

#[test]
#[ignore = "it needs nginx, openssl, and a scratch file's name in SSL_CERT_FILE; .ci/run gives it those"]
fn nginx_routes_each_room_to_one_of_two_servers_and_the_client_speaks_wss() {
    let trusted = env::var("SSL_CERT_FILE").unwrap();
    assert!(fs::read(&trusted).unwrap_or_default().is_empty(), "{trusted} is not a scratch file");
    let scratch = tempdir().unwrap();
    let [certificate, key, settings] =
        ["certificate.pem", "key.pem", "nginx.conf"].map(|name| scratch.path().join(name));
    let request = "req -x509 -newkey rsa:2048 -nodes -subj /CN=localhost -addext subjectAltName=DNS:localhost \
        -addext basicConstraints=CA:false -out certificate.pem -keyout key.pem";
    assert!(
        Command::new("openssl")
            .args(request.split_whitespace())
            .current_dir(&scratch)
            .output()
            .unwrap()
            .status
            .success()
    );

    let servers = [serve(&[]), serve(&[])];
    let port = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port();
    let (_, manual) = include_str!("../../../../docs/server.md").split_once("```nginx\n").unwrap();
    let site = (manual.split_once("```").unwrap().0)
        .replace("127.0.0.1:8081", &servers[0].0.address.to_string())
        .replace("127.0.0.1:8082", &servers[1].0.address.to_string())
        .replace("listen 443", &format!("listen 127.0.0.1:{port}"))
        .replace("/etc/ssl/example.org.pem", certificate.to_str().unwrap())
        .replace("/etc/ssl/example.org.key", key.to_str().unwrap());
    let folders = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"]
        .map(|kind| format!("{kind}_temp_path {kind};"))
        .concat();
    let whole = format!(
        "daemon off; master_process off; pid nginx.pid; events {{}} http {{ access_log off; {folders} {site} }}"
    );
    fs::write(&settings, whole).unwrap();
    let mut nginx = Nginx(
        Command::new("nginx")
            .args(["-e", "stderr", "-p"])
            .arg(scratch.path())
            .arg("-c")
            .arg(settings)
            .spawn()
            .unwrap(),
    );
    while TcpStream::connect(("127.0.0.1", port)).is_err() {
        assert_eq!(nginx.0.try_wait().unwrap(), None);
        thread::sleep(Duration::from_millis(20));
    }
    let site = format!("https://localhost:{port}/pool/");

    let mut wary =
        Party::of(Client::new(invitation(&site, 0), secret(0), "", Some(nine_ball()), dial));
    wary.until(|party| *party.clients[0].connection() != Connection::Starting);
    assert!(
        matches!(wary.clients[0].connection(), Connection::Retrying(cause) if cause.contains("certificate")),
        "{:?}",
        wary.clients[0].connection()
    );
    drop(wary);

    fs::copy(certificate, trusted).unwrap();
    let mut homes = [0, 0];
    for number in 0..20 {
        let mut party = Party::seated(invitation(&site, number), nine_ball());
        party.play_to(2);
        party.audit();
        let is_home = servers.each_ref().map(|(server, _)| {
            Raw::greeting(&invitation(server.address, number), 2, None).next().is_ok()
        });
        assert_ne!(is_home[0], is_home[1]);
        homes[usize::from(is_home[1])] += 1;
    }
    assert!(homes.iter().all(|&rooms| rooms > 0), "{homes:?}");
}
