"""What action words mean. Case, accents and spacing do not matter; the longest phrase wins."""

from fomo_kernel.importers.statements.layout import Meaning
from fomo_kernel.model.events import EndingKind

PHRASES = {
    Meaning.BUY: """
        buy, bought, buys, purchase, purchased, buy to open, bought to open, open buy,
        opening buy, open position, savings plan, saving plan, recurring investment,
        regular investment, kauf, kaufen, gekauft, ankauf, zukauf, wertpapierkauf, fondskauf,
        aktienkauf, sparplan, sparplanausführung, wertpapiersparplan, koop, kopen, aankoop,
        gekocht, achat, acheter, acheté, acquisto, acquista, compra, comprar, comprado, köp,
        köpt, kjøp, kjøpt, køb, købt, souscription, sottoscrizione, suscripción, subscrição,
        auto invest, osto, kupno, zakup, nákup, cumpărare, 매수, 買, 买, 買進, 買入, 买入, 買付,
        買建, 定期定額, 積立, 申購, 申购, bght, switch in, zeichnung, einmalkauf, inschrijving,
        aplicação, 購入, 認購, 认购, ansparplan, fondsansparplan, einmalanlage,
        systematic investment, nabycie, vétel, покупка, купля, купівля, alış, alım, hisse alış,
        קניה, קנייה, ซื้อ, mua, lệnh mua, beli, pembelian, αγορά, شراء, merkintä,
        liquidación de suscripción, 新買, transakcja kupna, rozliczenie transakcji kupna""",
    Meaning.SELL: """
        sell, sold, sells, sale, sell to close, sold to close, close buy, position closed,
        close position, verkauf, verkaufen, verkauft, wertpapierverkauf, fondsverkauf,
        aktienverkauf, verkoop, verkopen, verkocht, vente, vendre, vendu, vendita, vendi, venta,
        vender, venda, vendido, sälj, sålt, sälja, försäljning, salg, solgt, selg, sælg, myynti,
        rachat de parts, rachat d'opc, reembolso de participaciones, sprzedaż, prodej, vânzare,
        매도, 賣, 卖, 売, 賣出, 沽出, 卖出, 売付, 売却, 売埋, 解約, 贖回, 赎回, switch out,
        redemption, redeem, redeemed, disposal, reembolso, resgate, cession, 沽, zbycie, predaj,
        eladás, продажа, продаж, satış, satım, hisse satış, מכירה, ขาย, bán, lệnh bán, jual,
        penjualan, πώληση, بيع, rescate, liquidación de rescate, 返売,
        transakcja sprzedaży, rozliczenie transakcji sprzedaży""",
    Meaning.SHORT: """
        sell short, sold short, short sell, short sale, sell to open, sold to open, open sell,
        leerverkauf, vente à découvert, vendita allo scoperto, venta en corto, blankning, 券賣,
        融券賣, 融券卖, 借券賣, 賣空, 卖空, 沽空, 放空, 売建, 新規売, 新売, açığa satış,
        מכירה בחסר""",
    Meaning.COVER: """
        buy to cover, bought to cover, buy cover, short cover, cover short, buy to close,
        bought to close, close sell, 券買, 融券買, 回補, 买券还券, 買埋, 返済買, 返買, 買戻""",
    Meaning.REINVEST: """
        reinvest, reinvestment, reinvested, reinvestments, dividend purchase, dividend buy,
        wiederanlage, ertragswiederanlage, herbelegging, herbeleggen, réinvestissement,
        reinvestimento, reinversión, återinvestering, reinvestering, 再投資, 再投资,
        dividend reinvestment, idcw reinvestment""",
    Meaning.TRADE: """
        trade, trades, order, fill, execution, receive deliver, transactie, handel,
        orderausführung, ausführung, compravendita, compraventa, buy sell, 買賣, 买卖, 売買""",
    Meaning.CANCEL: """
        cancel, cancelled, canceled, cancellation, cxl, reversal, reversed, bust, busted,
        storno, stornierung, storniert, annulation, annulé, annulering, geannuleerd, annullato,
        annullamento, anulación, anulado, cancelamento, estorno, makulering, makulerad, 取消,
        沖銷, 撤銷, 撤销, 撤单, 취소, 매수취소, 매도취소, отмена, iptal, ביטול, anulowanie""",
    Meaning.DIVIDEND: """
        dividend, dividends, distribution, distributions, cap gain, capital gain, capital gains,
        cash div, qual div, qualified div, special div, yr div, payment in lieu, cash in lieu,
        capital return, remboursement de capital,
        return of capital, tax exempt dividend, taxable dividends, substitute payment, divident,
        coupons, kapitalrückzahlung, kapitalgewinn, ausschüttung, erträge, ertrag, uitkering,
        provento, proventi, rendimento, utdelning, utbytte, udbytte, osinko, dywidenda, 배당,
        股息, 股利, 配息, 紅利, 红利, 派息, 除息, 配当, 分配金, property income, equalisation,
        income payment, jcp, juros sobre capital, 배당금, 배당금입금, détachement coupon,
        détachement de coupon, idcw, rendimentos, distribuce, osztalék, дивиденд, дивиденды,
        wypłata dywidendy,
        выплата дивидендов, temettü, דיבידנד, เงินปันผล, cổ tức, dividen, μέρισμα, 분배금,
        분배금입금, 배당금외화입금, 해외배당금입금""",
    Meaning.INTEREST: """
        interest, coupon, lending income, lending rebate, stock lending, zinsen, zins, rente,
        intérêt, intérêts, interessi, interesse, cedola, interés, intereses, juros, ränta,
        renter, korko, odsetki, 利息, 利金, úrok, úroky, kamat, купон, проценты, faiz, ריבית,
        ดอกเบี้ย, tiền lãi, bunga, 이자, 예탁금이용료, 예탁금이용료입금, 结息""",
    Meaning.FEE: """
        fee, fees, commission, commissions, charge, charges, balance adjustment, frais,
        courtage, commissioni, commissione, spese, comisión, comisiones, comissão, comissões,
        custos, costes, tarieven, provision, palkkio, prowizja, opłata, 手續費, 手续费, 手数料,
        費用, 费用, 管理費, redemption fee, custody, droits de garde, custodia, bewaarloon,
        poplatek, poplatky, комиссия, komisyon, עמלה, דמי טיפול, ค่าธรรมเนียม, biaya,
        costi di connessione,
        corretagem, emolumentos, kurtage, kurtasje, 수수료, 组合费, 服务费, 保管費""",
    Meaning.TAX: """
        tax, taxes, withholding, withheld, stamp duty, sdrt, vorabpauschale, impôt, impôts,
        taxe, retenue, ritenuta, imposta, bollo, impuesto, retención, imposto, vero,
        ennakonpidätys, podatek, 稅, 税, tds, irrf, daň z, srážková daň, налог, ндфл, stopaj,
        vergi, ניכוי מס, ภาษี, thuế, pajak, 세금, 배당세, 배당세출금, 원천징수""",
    Meaning.DEPOSIT: """
        deposit, deposits, top up, contribution, funds received, cash in, einzahlung, einlage,
        storting, dépôt, versement, cotisation, versamento, conferimento, deposito, ingreso,
        aportación, insättning, innskudd, indbetaling, talletus, wpłata, 存款, 入金, 存入,
        contrib, aporte, 입금, 이체입금, 银行转证券, 银行转存, funds added, vklad, befizetés,
        пополнение, ввод дс, para yatırma, הפקדה, ฝากเงิน, nộp tiền, setoran, 은행이체입금""",
    Meaning.WITHDRAWAL: """
        withdrawal, withdrawals, withdraw, cash out, card debit, card payment, card purchase,
        disbursement, auszahlung, entnahme, opname, onttrekking, terugstorting, retrait,
        prelievo, retirada, retiro, levantamento, uttag, uttak, hævning, nosto, wypłata, 提款,
        出金, 取款, 출금, 이체출금, 证券转银行, 银行转取, kartentransaktion, kartenzahlung,
        výběr, вывод средств, вывод дс, para çekme, משיכה, ถอนเงิน, rút tiền, penarikan, saque,
        은행이체출금""",
    Meaning.TRANSFER: """
        transfer, transfers, transferred, journal, journaled, wire, acat, acats, money movement,
        überweisung, übertrag, depotübertrag, overboeking, virement, transfert, bonifico,
        trasferimento, transferencia, traspaso, överföring, overføring, overførsel, siirto,
        轉帳, 轉賬, 转账, 匯撥, 振替, przelew, převod, перевод, virman, havale, העברה,
        chuyển khoản""",
    Meaning.TRANSFER_IN: """
        transfer in, transferred in, incoming transfer, transfer incoming, delivery inbound,
        stock plan activity, vest, vesting, wp eingang, einlieferung, einbuchung, deponering,
        eingehender übertrag,
        入庫, 匯入, 轉入, 转入, 입고, 대체입고, 타사대체입고, 新股入账, 新股入帐,
        申购中签""",
    Meaning.TRANSFER_OUT: """
        transfer out, transferred out, outgoing transfer, transfer outgoing, delivery outbound,
        wp ausgang, auslieferung, ausbuchung, lichting, 出庫, 匯出, 轉出, 转出, 출고, 대체출고,
        타사대체출고""",
    Meaning.SPLIT: """
        split, splits, stock dividend, stock div, bonus issue, bonus shares, consolidation,
        subdivision,
        aktiensplit, splitt, splitsing, aandelensplitsing, fractionnement, regroupement,
        frazionamento, raggruppamento, desdoblamiento, contrasplit, desdobramento, desdobro,
        grupamento, spleis, 分割, 拆股, 合股, 併合, 配股, 股票股利, 送股, 減資, 份额合并,
        份额折算, 份额拆分, 红股入账, sammanläggning, aktienzusammenlegung,
        dividendo en acciones, bonificação, štěpení, scalenie, сплит, дробление, bedelsiz,
        cổ phiếu thưởng, cổ tức bằng cổ phiếu, saham bonus, 액면분할, 액면병합, 무상증자,
        주식배당, 红股入帐, 转增""",
    Meaning.MERGER: """
        merger, merged, name change, symbol change, ticker change, isin change, product change,
        name changed, deslistamiento,
        reorganization, reorganisation, reorg, corporate action, corp action, stock acquisition,
        share conversion, fusion, umtausch, produktänderung, isin änderung, kapitalmaßnahme,
        fusie, productwijziging, wijziging isin, changement de produit, changement isin,
        cambio di prodotto,
        fusione, cambio de producto, cambio de isin, fusão, byte, namnbyte, fusjon, 合併, 合并,
        更名, full redemption, redemption payout, delisting, delisted, worthless, avnotering,
        下市, 退市, amalgamation, incorporação, fúze, 합병, auszahlung zertifikat""",
    Meaning.SPIN_OFF: """
        spin off, spinoff, stock distribution, rights issue, abspaltung, afsplitsing, scission,
        scissione, escisión, avknoppning, 分拆, demerger, cisão, claimemissie,
        emisión de derechos""",
    Meaning.OPTION: """
        expired, expiration, expiry, assigned, assignment, exercise, exercised,
        exchange or exercise""",
    Meaning.CONVERSION: """
        fx, forex, currency exchange, currency conversion, foreign exchange, exchange currency,
        devisen, währungswechsel, valuta creditering, valuta debitering, opération de change,
        de divisa, ingreso cambio de divisa, retirada cambio de divisa, levantamento de divisa,
        credito fx, prelievo fx, valutaväxling, växling, veksling, 換匯, 换汇, 為替,
        valutaindbetaling, valutahævning, règlement transaction devise,
        převod mezi měnami, przewalutowanie, wymiana walut, покупка валюты, продажа валюты,
        döviz alış, döviz satış, 환전, 외화매수, 외화매도""",
    Meaning.IGNORE: """
        sweep, statement, opening balance, closing balance, daily balance, mark to market,
        reservation, fonds monétaires, geldmarktfonds, money market fund, fondos del mercado,
        fondo comune monetario, pengemarkedsfond,
        fundos do mercado, fondi monetari, 配号, 申购配号, 新股申购, 申购返款, 申购中签扣款,
        指定交易, 资金冻结, 回购拆出, 质押购回,
        融券回购, 融券购回, 逆回购, репо""",
}

# Too short to be trusted inside a sentence: they count only as its first word.
CODES = {
    Meaning.BUY: """
        b, k, bot, acq, cpra, cump""",
    Meaning.SELL: """
        s, v, sld, ven, vend, vta, vtas, vanz""",
    Meaning.SHORT: "short, ss",
    Meaning.COVER: "cover, bc",
    Meaning.REINVEST: "drip, drp, rei",
    Meaning.TRADE: "open, close",
    Meaning.CANCEL: "mak",
    Meaning.DIVIDEND: "div, cdiv, txpddv, property, income",
    Meaning.INTEREST: "int",
    Meaning.TAX: "wht, whtx, rit, divnra",
    Meaning.DEPOSIT: "dep, cont",
    Meaning.TRANSFER: "ach, eft",
    Meaning.OPTION: "bto, stc, sto, btc, oexp, oasgn, oexcs",
}

# Found inside the long words of German, Dutch and the Nordic languages.
STEMS = {
    Meaning.TAX: "steuer, belasting, skatt, udbytteskat",
    Meaning.FEE: "gebühr, kosten, entgelt, avgift, gebyr",
    Meaning.DIVIDEND: "dividend, ertragsgutschrift, erträgnis, ausschüttung, utdelning, utbytte",
    Meaning.INTEREST: "zinsen, ränta",
}

# Korean joins the market or the account to the side. A tender, a repo or a loan is no trade.
KOREAN_SIDE = r"(?!.*(?:공개|환매|rp|외화|채권|대[차주]|예약|정정))\w*(매[수도])(?:[입출]고|체결)?"

# They may come before a buy or sell word without changing it.
FILLERS = """
    you, market, limit, stop, trailing, stock, stocks, share, shares, etf, etfs, fund, funds,
    equity, security, securities, asset, cash, margin, online, auto, automatic, recurring,
    regular, odd, lot, fractional, long, wertpapier, wertpapiere, aktien, fonds, effecten, ordre,
    de, d, orden, ordine, 현금, 주식, 장내, 국내, 해외, 해외주식, 보통"""

# Beside a buy or sell word, they make its meaning doubtful.
DOUBTS = """
    back, buyback, pending, rejected, failed, open order, not, no, unfilled, correction, corrected,
    adjustment, request, rights, offer, tender, wash, 委託, 委托, 失敗, 失败, 未成交, 預約, 更正"""

# In the action of a row that is no trade, they mark the shares that go.
LEAVING = """
    out, outgoing, outbound, removal, removed, surrender, surrendered, delisting, delisted,
    worthless, redemption, uttag, uttak, udtag, avnotering, ausbuchung, ausgang, sortie, salida,
    출고"""

# They have no settled meaning, but are safe to show: nobody is called that.
PLAIN_VERBS = """
    take, took, taken, give, gave, given, get, got, let, put, add, added, drop, dropped, enter,
    entry, exit, exited, trim, opened, closed, paid, sent, in, out, 進, 进, 出, 入"""
PARTICLES = "on, off, in, out, up, down, go, more, some, all, away, to, from, of, at, for"

OPENS = "o, open, to open, opening, bto, sto"
DELIVERS = "a, ex, exp, assigned, assignment, exercised, exercise, receive deliver"
CLOSES = "c, close, to close, closing, stc, btc"
ENDINGS = {
    EndingKind.EXPIRY: "ep, exp, oexp, expire, expired, expiration, expiry",
    EndingKind.ASSIGNMENT: "a, asn, oasgn, assign, assigned, assignment",
    EndingKind.EXERCISE: "ex, exe, oexcs, exercise, exercised",
    EndingKind.SETTLEMENT: "settled, settlement",
}

EXECUTED = """
    filled, executed, complete, completed, done, settled, unsettled, confirmed, traded, success,
    successful, finalizada, booked, ok, fully filled, all filled, ausgeführt, abgerechnet,
    uitgevoerd, exécuté, eseguito, ejecutada, ejecutado, executada, executado, utförd, 成交,
    已成交, 全部成交, 完全成交, 約定, processed, posted, cleared, matched, fulfilled,
    fully executed, exécutée, eseguita, completada, completado, concluída, liquidada, verwerkt,
    genomförd, 已成, 全部約定, 約定済, zrealizowane, wykonane, provedeno, исполнена, исполнено,
    gerçekleşti, בוצע, đã khớp, khớp hết, 체결, 전량체결, voll ausgeführt,
    vollständig ausgeführt, auftrag ausgeführt, auftrag voll ausgeführt"""
NOT_EXECUTED = """
    cancelled, canceled, rejected, failed, expired, pending, open, working, queued, submitted,
    replaced, deleted, void, storniert, abgelehnt, gestrichen, abgelaufen, expiré, scaduto,
    caducada, verlopen, offen, geannuleerd, annulé, annullato, revocato, cancelada, cancelado,
    makulerad, 已取消, 已撤單, 已撤单, 已撤, 未成交, 失敗, 失败, 下单失败, 刪單, 取消, 失効,
    voided, lapsed, declined, withdrawn, unfilled, not filled, new, accepted, tombé, rejeté,
    en cours, rechazada, rejeitada, expirada, ineseguito, rifiutato, afgewezen, 廢單, 废单,
    已失效, 已過期, 已过期, anulowane, odrzucone, zrušeno, отменена, отклонена, снята, iptal,
    בוטל, đã hủy, 취소, 미체결, 거부"""

TOTALS = """
    total, totals, subtotal, sum, summe, gesamt, totaal, totale, summa, totalt, 合計, 合计,
    總計, 总计, 小計, 小计, součet, celkem, razem, suma, итого, всего, toplam, tổng, รวม, 합계,
    소계"""
