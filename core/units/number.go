package units

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/text/width"
)

// numeral is the number at the start of a quantity.
type numeral struct {
	// text is the number as written, without its unit.
	text  string
	value float64
	// separator is '.' or ',' if text is like 1.024 or 1,024, which is a fraction in some locales and a thousand in others.
	// It is 0 otherwise.
	separator byte
}

// normalizeText converts full-width characters to ASCII, and Unicode spaces and typographic apostrophes to their ASCII forms.
func normalizeText(text string) string {
	return strings.TrimSpace(strings.Map(func(r rune) rune {
		switch {
		case unicode.IsSpace(r):
			return ' '
		case r == '’':
			return '\''
		}
		return r
	}, width.Fold.String(text)))
}

// cutNumber reads the number that text starts with: 1.5, 1e6, 20_000, 20,000, 20 000, 20'000 or 1.000.000.
// It rejects a decimal comma (1,5).
func cutNumber(text string) (number numeral, rest string, ok bool) {
	text = normalizeText(text)
	end := 0
	for end < len(text) && (isDigit(text[end]) || strings.IndexByte(".,_", text[end]) >= 0 || isGroupSeparator(text, end)) {
		end++
	}
	mantissa := text[:end]
	if exponent := strings.TrimLeft(text[end:], "eE"); len(exponent) == len(text)-end-1 {
		digits := strings.TrimLeft(exponent, "+-")
		if after := strings.TrimLeft(digits, "0123456789"); len(after) < len(digits) {
			end = len(text) - len(after)
		}
	}
	digits, ok := removeGrouping(mantissa)
	value, err := strconv.ParseFloat(digits+text[len(mantissa):end], 64)
	number = numeral{text: text[:end], value: value, separator: findAmbiguousSeparator(text[:end])}
	return number, strings.TrimSpace(text[end:]), ok && err == nil
}

func isGroupSeparator(text string, index int) bool {
	isBetweenDigits := index > 0 && index+1 < len(text) && isDigit(text[index-1]) && isDigit(text[index+1])
	return isBetweenDigits && (text[index] == ' ' || text[index] == '\'')
}

// removeGrouping deletes the thousands separators of mantissa, and reports whether each precedes exactly three digits.
func removeGrouping(mantissa string) (digits string, ok bool) {
	mantissa = strings.ReplaceAll(mantissa, "_", "")
	whole, fraction, _ := strings.Cut(mantissa, ".")
	if strings.Contains(fraction, ".") {
		whole = mantissa
	}
	index := strings.IndexAny(whole, "., '")
	if index < 0 {
		return mantissa, true
	}
	separator := whole[index : index+1]
	for group := range strings.SplitSeq(whole[index+1:], separator) {
		if len(group) != 3 {
			return "", false
		}
	}
	return strings.ReplaceAll(whole, separator, "") + mantissa[len(whole):], strings.TrimLeft(whole[:index], "0") != ""
}

// findAmbiguousSeparator returns the point or comma between one to three digits and exactly three more, or 0.
// ",000" is not ambiguous: as a fraction it would be redundant.
func findAmbiguousSeparator(number string) byte {
	index := len(number) - len(".000")
	if index < 1 || index > 3 || number[0] == '0' || number[index:] == ",000" {
		return 0
	}
	if strings.Trim(number[:index]+number[index+1:], "0123456789") != "" || number[index] != '.' && number[index] != ',' {
		return 0
	}
	return number[index]
}

// checkSeparator returns an error with both readings of an ambiguous number. suffix follows the number in the message.
// A comma is ambiguous only if isFractionCommon, as it is before MB and is not in a count.
func (n numeral) checkSeparator(suffix string, isFractionCommon bool) error {
	if n.separator == 0 || n.separator == ',' && !isFractionCommon {
		return nil
	}
	whole, group, _ := strings.Cut(n.text, string(n.separator))
	fraction := whole + "." + group + "0"
	if strings.HasSuffix(group, "0") {
		fraction = strings.TrimSuffix(strings.TrimRight(fraction, "0"), ".")
	}
	return fmt.Errorf("%q is ambiguous, because %q separates thousands in some locales and decimals in others: write %s or %s",
		n.text+suffix, string(n.separator), whole+group+suffix, fraction+suffix)
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

// scaled returns number × size as a whole number. A quantity too small to count is 1, never 0.
func scaled(number float64, size int64) int64 {
	if number == 0 {
		return 0
	}
	return int64(max(1, min(math.Round(number*float64(size)), Most)))
}

func find(name string, among []unit) (int64, bool) {
	for _, u := range among {
		if len(name) == len(u.name) && strings.EqualFold(name, u.name) {
			return u.size, true
		}
	}
	return 0, false
}

var chineseMultipliers = map[string]int64{
	"千": 1e3, "万": 1e4, "萬": 1e4, "十万": 1e5, "百万": 1e6, "百萬": 1e6, "千万": 1e7, "千萬": 1e7, "亿": 1e8, "億": 1e8,
}

// ParseCount reads a whole number that is not negative.
func ParseCount(text string) (int64, error) {
	number, rest, ok := cutNumber(text)
	if multiplier, known := chineseMultipliers[rest]; ok && known {
		return scaled(number.value, multiplier), nil
	}
	if ok && rest == "" {
		if err := number.checkSeparator("", false); err != nil {
			return 0, err
		}
	}
	if !ok || rest != "" || number.value != math.Trunc(number.value) {
		return 0, notA(text, "a whole number", "write it like 12")
	}
	return scaled(number.value, 1), nil
}

// notA omits a text that looks like a URL or an assignment, which could contain a credential.
func notA(text, kind, advice string) error {
	if strings.ContainsAny(text, "@:=") {
		return fmt.Errorf("the value is not %s: %s", kind, advice)
	}
	if whole, fraction, _ := strings.Cut(text, ","); isDecimalComma(whole, fraction) {
		return fmt.Errorf("%.40q is not %s: write a decimal point, as in %.40s, or no separator", text, kind, whole+"."+fraction)
	}
	return fmt.Errorf("%.40q is not %s: %s", text, kind, advice)
}

// isDecimalComma reports whether a comma between whole and rest cannot be a thousands separator.
func isDecimalComma(whole, rest string) bool {
	digitCount := len(rest) - len(strings.TrimLeft(rest, "0123456789"))
	return whole != "" && strings.Trim(whole, "0123456789") == "" && digitCount > 0 && (digitCount != 3 || whole == "0")
}

// unmarshal parses text into a quantity. JSON may give it as a string or as a number.
func unmarshal[T any](into *T, text []byte, parse func(string) (T, error)) error {
	if string(text) == "null" {
		return nil
	}
	value, err := parse(strings.Trim(string(text), `"`))
	if err == nil {
		*into = value
	}
	return err
}
