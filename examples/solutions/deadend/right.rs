// Right: a dead end is a road with fewer than two roads beside it.
fn main() {
    let mut text = String::new();
    std::io::Read::read_to_string(&mut std::io::stdin(), &mut text).unwrap();
    let town: Vec<&[u8]> = text.lines().skip(1).map(str::as_bytes).collect();
    let road = |r: usize, c: usize| town.get(r).and_then(|row| row.get(c)) == Some(&b'.');
    let dead_end = |r: usize, c: usize| {
        let beside = [(r + 1, c), (r, c + 1), (r.wrapping_sub(1), c), (r, c.wrapping_sub(1))];
        road(r, c) && beside.iter().filter(|&&(y, x)| road(y, x)).count() < 2
    };
    let found = (0..town.len()).any(|r| (0..town[r].len()).any(|c| dead_end(r, c)));
    println!("{}", found as u8);
}
