// Wrong: it multiplies the legs' counts, as if they could not get in each other's way.
fn routes(blocked: &mut [[bool; 6]; 6], (r, c): (usize, usize), goal: (usize, usize)) -> u128 {
    if blocked[r][c] || (r, c) == goal {
        return ((r, c) == goal) as u128;
    }
    blocked[r][c] = true;
    let steps = [(r + 1, c), (r, c + 1), (r - 1, c), (r, c - 1)];
    let total = steps.iter().map(|&step| routes(blocked, step, goal)).sum();
    blocked[r][c] = false;
    total
}

fn main() {
    let mut text = String::new();
    std::io::Read::read_to_string(&mut std::io::stdin(), &mut text).unwrap();
    let numbers: Vec<usize> = text.split_whitespace().map(|word| word.parse().unwrap()).collect();
    let n = numbers[0];
    let mut blocked = [[true; 6]; 6];
    for i in 0..n * n {
        blocked[i / n + 1][i % n + 1] = numbers[2 + i] == 1;
    }
    let stops: Vec<_> = numbers[2 + n * n..].chunks(2).map(|pair| (pair[0], pair[1])).collect();
    let product: u128 = stops.windows(2).map(|leg| routes(&mut blocked, leg[0], leg[1])).product();
    println!("{product}");
}
