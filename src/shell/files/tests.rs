use super::users::Group;
use super::*;

const ALICE: Caller = Caller { user: "alice", cwd: "/tmp", now: 100, umask: 0o022 };
const BOB: Caller = Caller { user: "bob", ..ALICE };

fn machine() -> FileSystem {
    let mut files = FileSystem::new(0);
    let team = Group { name: "team".into(), gid: 50 };
    for mut user in [User::new("alice", 1000), User::new("bob", 1001)] {
        user.groups.push(team.clone());
        files.add_user(user);
    }
    files
}

#[test]
fn a_snapshot_keeps_its_bytes() -> Result<()> {
    let mut files = machine();
    files.write(ALICE, "log", &[b'a'; 1500])?;
    let mut snapshot = files.clone();
    files.append(ALICE, "log", &[b'b'; 1500])?;
    assert_eq!(snapshot.read(ALICE, "log")?, [b'a'; 1500]);
    assert_eq!(files.read(ALICE, "log")?, [[b'a'; 1500], [b'b'; 1500]].concat());
    Ok(())
}

#[test]
fn two_writers_without_append_overwrite_each_other() -> Result<()> {
    let mut files = machine();
    let mut first = files.open(ALICE, "log", OpenMode::Truncate)?;
    files.write_to(&mut first, b"1234", 0)?;
    let mut second = files.open(ALICE, "log", OpenMode::Truncate)?;
    files.write_to(&mut first, b"56", 0)?;
    files.write_to(&mut second, b"ab", 0)?;
    assert_eq!(files.read(ALICE, "log")?, b"ab\x00\x0056");
    Ok(())
}

#[test]
fn an_open_file_outlives_its_name() -> Result<()> {
    let mut files = machine();
    let mut log = files.open(ALICE, "log", OpenMode::Append)?;
    files.rename(ALICE, "log", "old")?;
    files.write_to(&mut log, b"x", 0)?;
    assert_eq!(files.read(ALICE, "old")?, b"x");
    files.remove_file(ALICE, "old")?;
    files.write_to(&mut log, b"y", 0)?;
    assert!(files.list(ALICE, ".")?.is_empty());
    Ok(())
}

#[test]
fn owner_group_and_others_have_their_own_rights() -> Result<()> {
    let mut files = machine();
    files.write(ALICE, "notes", b"")?;
    files.set_mode(ALICE, "notes", 0o640)?;
    assert_eq!(files.read(BOB, "notes"), Err(FileError::PermissionDenied));
    files.set_owner(ALICE, "notes", None, Some("team"))?;
    files.read(BOB, "notes")?;
    assert_eq!(files.append(BOB, "notes", b"x"), Err(FileError::PermissionDenied));
    assert_eq!(files.remove_file(BOB, "notes"), Err(FileError::NotPermitted), "/tmp is sticky");
    files.append(Caller::root(0), "/tmp/notes", b"x")?;
    assert_eq!(
        files.access(Caller::root(0), "/tmp/notes", Permission::Execute),
        Err(FileError::PermissionDenied)
    );
    Ok(())
}

#[test]
fn a_set_group_folder_passes_its_group_on() -> Result<()> {
    let mut files = machine();
    files.create_folder(ALICE, "project")?;
    files.set_owner(ALICE, "project", None, Some("team"))?;
    files.set_mode(ALICE, "project", 0o2770)?;
    files.create_folders(BOB, "project/a/b")?;
    assert_eq!(&*files.metadata(BOB, "project/a/b")?.group, "team");
    Ok(())
}

#[test]
fn reading_and_writing_set_their_own_times() -> Result<()> {
    let mut files = machine();
    files.write(ALICE, "data", b"x")?;
    files.append(Caller { now: 200, ..ALICE }, "data", b"y")?;
    files.read(Caller { now: 300, ..ALICE }, "data")?;
    let file = files.metadata(ALICE, "data")?;
    assert_eq!((file.modified, file.accessed), (200, 300));
    Ok(())
}

#[test]
fn only_real_bytes_fill_the_disk() -> Result<()> {
    let mut files = machine();
    let half = vec![0; CAPACITY / 2];
    files.set_virtual_size(ALICE, "model", 5 << 30)?;
    files.write(ALICE, "first", &half)?;
    files.write(ALICE, "second", b"kept")?;
    assert_eq!(files.write(ALICE, "second", &half), Err(FileError::NoSpace));
    assert_eq!(files.read(ALICE, "second")?, b"kept");
    files.remove_file(ALICE, "first")?;
    files.write(ALICE, "second", &half)?;
    assert_eq!(files.metadata(ALICE, "model")?.size, 5 << 30);
    Ok(())
}
